/* The readers of labelled formats. The first byte chooses the format and the options. */
#include <math.h>

#include "../memory_file.h"
#include "base/unicode.h"
#include "text/corpus.h"

static void require(bool truth) {
    if (!truth)
        abort();
}

static void check_sentence(const Record *record, const Sentence *sentence) {
    require(sentence->token_count > 0);
    for (size_t t = 0; t < sentence->token_count; t++) {
        Slice word = sentence->tokens[t].word, text = record->text;
        require(unicode_valid_size(word) == word.size);
        require(!text.data || (word.data >= text.data && word.data + word.size <= text.data + text.size));
    }
    for (size_t s = 0, end = 0; s < sentence->span_count; end = sentence->spans[s++].end) {
        const Span *span = &sentence->spans[s];
        require(end <= span->start && span->start < span->end && span->end <= sentence->token_count);
    }
}

static void check_document(const Document *document) {
    size_t next = 0;
    for (const Record *record = document->records; next < document->sentence_count; record++) {
        require(record->sentence_count == 0 || record->first_sentence == next);
        for (size_t s = 0; s < record->sentence_count; s++)
            check_sentence(record, &document->sentences[next++]);
    }
}

/* Touches every byte, for the sanitizers. */
static void check_features(const Document *document, const FeatureSet *set) {
    if (document->sentence_count == 0)
        return;
    for (const Sentence *s = document->sentences; s < document->sentences + document->sentence_count; s++)
        for (const Token *token = s->tokens; token < s->tokens + s->token_count; token++) {
            const Features *features = token->features;
            require(!features == feature_set_is_empty(set) && (!set->lacks_words || !token->word.size));
            for (int i = 0; features && i < set->number_count; i++)
                require(isfinite(features->numbers[i]));
            for (size_t i = 0; features && i < features->symbol_count; i++)
                require(set->has_symbols &&
                        unicode_valid_size(features->symbols[i]) == features->symbols[i].size);
        }
}

/* Leaves in `set` what a model of the file would know. */
static void read_labelled(const char *path, const ReadOptions *options, bool is_blind, FeatureSet *set) {
    Corpus corpus;
    if ((is_blind ? corpus_read_blind : corpus_read)(&path, 1, options, nullptr, &(Listener){}, &corpus) ==
        TAGLINE_OK) {
        for (size_t d = 0; d < corpus.document_count; d++) {
            check_document(&corpus.documents[d]);
            check_features(&corpus.documents[d], &corpus.features);
        }
        require(feature_set_copy(&corpus.features, set) == TAGLINE_OK);
    }
    corpus_free(&corpus);
}

/* The rows must spell the file, and have one row for each token. Gives what is left of the file. */
static Slice check_rows(const Document *document, Slice file) {
    size_t tokens = 0;
    for (size_t r = 0; r < document->row_count; r++) {
        const Row *row = &document->rows[r];
        size_t size = row->text.size + row->end_size;
        require(size <= file.size && memcmp(row->text.data, file.data, size) == 0);
        file = slice_between(file, size, file.size);
        tokens += row->kind == ROW_TOKEN;
    }
    for (size_t s = 0; s < document->sentence_count; s++)
        tokens -= document->sentences[s].token_count;
    require(tokens == 0);
    return file;
}

static void read_unlabelled(const char *path, const ReadOptions *options, Slice file) {
    Reader reader;
    if (reader_open(&reader, path, &(ReadJob){.options = options, .listener = &(Listener){}}) != TAGLINE_OK)
        return;
    reader.keeps_rows |= reader.format == FORMAT_CSV;
    bool has_rows = reader.keeps_rows, done = false;
    Arena arena = {};
    for (Document document; reader_next(&reader, &arena, &document, &done) == TAGLINE_OK && !done;
         arena_reset(&arena)) {
        require(document_split(&document, &(Tokeniser){}, &arena) == TAGLINE_OK);
        check_document(&document);
        check_features(&document, options->known);
        if (has_rows)
            file = check_rows(&document, file);
    }
    require(!has_rows || !done || file.size == 0);
    arena_free(&arena);
    reader_close(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Format FORMATS[] = {FORMAT_COLUMNS, FORMAT_CONLLU, FORMAT_CSV, FORMAT_JSONL, FORMAT_JSON};
    if (size == 0)
        return 0;
    ReadOptions options = {
        .format = FORMATS[(data[0] & 7u) % COUNT_OF(FORMATS)],
        .on_error = data[0] & 8 ? ON_ERROR_SKIP : ON_ERROR_STOP,
        .tag_kind = data[0] & 16 ? TAGS_BY_DATA : TAGS_PLAIN,
        .label_names = data[0] & 64 ? "O,B-X,I-X" : nullptr,
        .label = data[0] & 128 ? "2,tags" : nullptr,
        .features = (data[0] & 7u) < COUNT_OF(FORMATS) ? nullptr : "3,5-6",
    };
    Slice bytes = {(const char *)data + 1, size - 1};
    MemoryFile file = memory_file_new(bytes);
    FeatureSet set = {};
    read_labelled(file.path, &options, !(data[0] & 32), &set);
    options.known = &set;
    options.features = nullptr;
    read_unlabelled(file.path, &options, without_bom(bytes));
    feature_set_free(&set);
    memory_file_free(&file);
    return 0;
}
