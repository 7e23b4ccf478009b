/* The readers of running text, the tokeniser and the writers. The first byte picks the format; the tokeniser
 * first learns from the same bytes. Tags come from a fixed pattern, so no model is needed. */
#include <jansson.h>

#include "../memory_file.h"
#include "base/unicode.h"
#include "pipeline/writer.h"
#include "text/running/running.h"

static void require(bool condition) {
    if (!condition)
        abort();
}

/* Documents of the whole file, split if `tokeniser` is given. */
static Buffer read_all(const char *path, Format format, const TagSet *tags, const Tokeniser *tokeniser,
                       Arena *arena) {
    ReadOptions options = {.format = format, .on_error = ON_ERROR_SKIP};
    Reader reader;
    Buffer documents = {};
    require(reader_open(&reader, path, &(ReadJob){.options = &options, .listener = &(Listener){}}) ==
            TAGLINE_OK);
    (void)reader_refuse_columns(&reader, tags);
    for (bool done = false;;) {
        Document document;
        require(reader_next(&reader, arena, &document, &done) == TAGLINE_OK);
        if (done)
            break;
        require(!tokeniser || document_split(&document, tokeniser, arena) == TAGLINE_OK);
        BUFFER_PUSH(&documents, Document, document);
    }
    reader_close(&reader);
    return documents;
}

/* With spans, the pattern is B E O S. Without, all is O. */
static void make_up_paths(Document *document, bool has_spans, Arena *arena) {
    static const int32_t PATTERN[] = {1, 3, 0, 4};
    for (size_t s = 0; s < document->sentence_count; s++) {
        Sentence *sentence = &document->sentences[s];
        size_t count = sentence->token_count;
        float *chances = ARENA_ZEROS(arena, float, count);
        sentence->paths = ARENA_ARRAY(arena, Path, 1);
        sentence->path_count = 1;
        *sentence->paths = (Path){ARENA_ZEROS(arena, int32_t, count), chances, chances, 1};
        for (size_t t = 0; has_spans && t < count / 2 * 2; t++)
            sentence->paths->tags[t] = PATTERN[t % 4];
    }
}

static void check_writers(const Writer *writer, Document *document, Arena *arena) {
    Buffer out = {};
    make_up_paths(document, true, arena);
    require(write_jsonl(writer, document, arena, &out) == TAGLINE_OK);
    json_t *record = out.size ? json_loadb(out.data, out.size, JSON_REJECT_DUPLICATES, nullptr) : json_null();
    require(record);
    json_decref(record);
    WriteDocument *others[] = {write_columns, write_conllu, write_redacted, write_highlighted};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        out.size = 0;
        require(others[i](writer, document, arena, &out) == TAGLINE_OK);
    }
    require(!slice_has(buffer_slice(&out), '\x1B'));
    buffer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    Slice text = {(const char *)data + 1, size - 1};
    MemoryFile file = memory_file_new(text);
    Arena arena = {};
    TagSet tags = {.scheme = SCHEME_IOB2};
    Writer writer = {.tags = &tags, .offsets = (OffsetUnit)(data[0] / 3 % 3), .n_best = 2};
    require(string_table_add(&tags.labels, slice_of("X"), &(int32_t){}) == TAGLINE_OK);
    require(writer_name_tags(&writer, &arena) == TAGLINE_OK);

    Buffer taught = read_all(file.path, FORMAT_TOKENS, &tags, nullptr, &arena), redacted = {};
    Tokeniser tokeniser;
    require(tokeniser_learn(BUFFER_ITEMS(&taught, Document), BUFFER_COUNT(&taught, Document), &tokeniser) ==
            TAGLINE_OK);
    Buffer documents = read_all(file.path, (Format)(FORMAT_TEXT + data[0] % 3), &tags, &tokeniser, &arena);
    for (size_t d = 0; d < BUFFER_COUNT(&documents, Document); d++) {
        Document *document = &BUFFER_ITEMS(&documents, Document)[d];
        check_writers(&writer, document, &arena);
        make_up_paths(document, false, &arena);
        require(write_redacted(&writer, document, &arena, &redacted) == TAGLINE_OK);
    }
    /* With nothing to redact, clean text comes back byte for byte. */
    if (unicode_valid_size(text) == text.size && !slice_has(text, '\0') &&
        !slice_starts_with(text, BYTE_ORDER_MARK))
        require(slice_equal(buffer_slice(&redacted), text));

    buffer_free(&redacted);
    buffer_free(&documents);
    buffer_free(&taught);
    tokeniser_free(&tokeniser);
    string_table_free(&tags.labels);
    arena_free(&arena);
    memory_file_free(&file);
    return 0;
}
