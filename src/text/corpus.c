#include "text/corpus.h"

#include <math.h>

#include "base/unicode.h"
#include "text/align.h"
#include "text/copies.h"
#include "text/keyed.h"
#include "text/label_names.h"

enum { RECORDS_BETWEEN_PROGRESS = 10000 };

/* A corpus on its way. */
typedef struct {
    Corpus *corpus;
    ReadOptions options;
    ReadJob job;
    const Tokeniser *tokeniser;
    bool is_blind;
    LabelNames names;
    SchemeSurvey survey;
    bool has_text_spans;
    size_t steps;
    const Sentence *previous; /* the latest to be resolved */
    Buffer documents;
    Buffer tags, spans, name; /* scratch */
} Loader;

static void report_problems(const Loader *loader) {
    if (loader->job.options->on_error != ON_ERROR_LIST)
        problems_report(&loader->corpus->problems, loader->job.listener);
}

/* Reading */

static Status name_labels(const Loader *loader, const Document *document, const Record *record) {
    for (size_t i = 0; i < record->span_count; i++)
        TRY(label_names_apply(&loader->names, document->path, record->line, &record->spans[i].label));
    for (size_t s = 0; !record->has_spans && s < record->sentence_count; s++) {
        const Sentence *sentence = &document->sentences[record->first_sentence + s];
        for (Token *token = sentence->tokens; token < sentence->tokens + sentence->token_count; token++)
            TRY(label_names_apply(&loader->names, document->path, token->line, &token->tag));
    }
    return TAGLINE_OK;
}

/* Lets the caller stop a long read. */
static Status count_step(Loader *loader) {
    bool is_due = ++loader->steps % RECORDS_BETWEEN_PROGRESS == 0;
    return is_due ? listener_progress(loader->job.listener, "reading", NAN, NAN) : TAGLINE_OK;
}

static Status survey_record(Loader *loader, const Document *document, const Record *record) {
    if (record->is_skipped)
        problems_add(&loader->corpus->problems, PROBLEM_SKIPPED, document->path, record->line);
    if (loader->job.options->label_names)
        TRY(name_labels(loader, document, record));
    loader->has_text_spans |= record->has_spans;
    for (size_t s = 0; !record->has_spans && s < record->sentence_count; s++) {
        const Sentence *sentence = &document->sentences[record->first_sentence + s];
        TRY(scheme_survey_add(&loader->survey, document->path, sentence->tokens, sentence->token_count));
    }
    return count_step(loader);
}

static Status fail_empty(const Loader *loader, const char *path) {
    report_problems(loader);
    return fail_at(path, 0, "there are no labelled tokens in it; check the file and its format");
}

static Status read_documents(Loader *loader, Reader *reader) {
    bool has_words = false;
    for (;;) {
        Document document;
        bool done;
        TRY(reader_next(reader, &loader->corpus->arena, &document, &done));
        if (done)
            return has_words ? buffer_status(&loader->documents) : fail_empty(loader, reader->path);
        for (size_t r = 0; r < document.record_count; r++) {
            const Record *record = &document.records[r];
            TRY(survey_record(loader, &document, record));
            has_words |= record->sentence_count || (record->is_unsplit && unicode_trim(record->text).size);
        }
        if (document.record_count)
            buffer_add(&loader->documents, &document, sizeof document);
    }
}

static Status read_file(Loader *loader, const char *path) {
    Corpus *corpus = loader->corpus;
    Reader reader;
    TRY(reader_open(&reader, path, &loader->job));
    Status status = read_documents(loader, &reader);
    if (reader.label_field)
        corpus->label_field = arena_copy(&corpus->arena, slice_of(reader.label_field)).data;
    corpus->format = reader.format;
    reader_close(&reader);
    return status;
}

static Status split_text(Loader *loader, Document *document) {
    Corpus *corpus = loader->corpus;
    TRY(count_step(loader));
    TRY(document_split(document, loader->tokeniser, &corpus->arena));
    return loader->is_blind ? align_spans_that_fit(document, &corpus->arena)
                            : align_tokens_to_spans(document, &corpus->arena, &corpus->problems);
}

/* Gives the corpus the documents that have tokens. */
static Status take_documents(Loader *loader, const char *path) {
    Corpus *corpus = loader->corpus;
    Document *documents = BUFFER_ITEMS(&loader->documents, Document);
    size_t count = BUFFER_COUNT(&loader->documents, Document);
    TRY(copies_keep_one(documents, count, &corpus->problems));
    for (Document *document = documents; document < documents + count; document++) {
        if (loader->has_text_spans)
            TRY(split_text(loader, document));
        for (const Record *record = document->records; record < document->records + document->record_count;
             record++)
            if (!record->is_skipped && !record->sentence_count)
                problems_add(&corpus->problems, PROBLEM_BLANK_RECORD, document->path, record->line);
        corpus->sentence_count += document->sentence_count;
        for (size_t s = 0; s < document->sentence_count; s++)
            corpus->token_count += document->sentences[s].token_count;
        if (document->sentence_count)
            documents[corpus->document_count++] = *document;
    }
    loader->documents.size = corpus->document_count * sizeof *documents;
    corpus->documents = arena_take(&corpus->arena, &loader->documents);
    return corpus->document_count ? arena_status(&corpus->arena) : fail_empty(loader, path);
}

/* Resolving */

static bool ends_in(const Sentence *sentence, Slice label) {
    const Span *last =
        sentence && sentence->span_count ? &sentence->spans[sentence->span_count - 1] : nullptr;
    return last && last->end == sentence->token_count && slice_equal(last->label, label);
}

static Status spans_from_sentence(Loader *loader, const Document *document, Sentence *sentence) {
    Corpus *corpus = loader->corpus;
    size_t count = sentence->token_count;
    loader->tags.size = 0;
    Tag *tags = buffer_extend(&loader->tags, count * sizeof *tags);
    Span *spans = buffer_extend(&loader->spans, count * sizeof *spans);
    if (!tags || !spans)
        return fail_memory();
    for (size_t t = 0; t < count; t++)
        tags[t] = tag_parse(sentence->tokens[t].tag, corpus->scheme);
    sentence->span_count = spans_from_tags(tags, count, spans);
    for (const Span *span = spans; span < spans + sentence->span_count; span++) {
        if (span_is_well_formed(tags, span, corpus->scheme))
            continue;
        bool is_cut = span->start == 0 && ends_in(loader->previous, span->label);
        problems_add(&corpus->problems, is_cut ? PROBLEM_CUT_SPAN : PROBLEM_STRAY_TAG, document->path,
                     sentence->tokens[span->start].line);
    }
    loader->spans.size = sentence->span_count * sizeof *spans;
    sentence->spans = arena_take(&corpus->arena, &loader->spans);
    return arena_status(&corpus->arena);
}

/* Under --tags plain, a token takes its span's label. */
static Status tags_from_sentence(Loader *loader, Sentence *sentence) {
    Corpus *corpus = loader->corpus;
    for (size_t t = 0; t < sentence->token_count; t++)
        sentence->tokens[t].tag = slice_of("O");
    for (size_t s = 0; s < sentence->span_count; s++) {
        const Span *span = &sentence->spans[s];
        for (size_t t = span->start; t < span->end; t++) {
            loader->name.size = 0;
            tag_add((Tag){span_role(span, t), span->label}, corpus->scheme, &loader->name);
            sentence->tokens[t].tag = arena_copy(&corpus->arena, buffer_slice(&loader->name));
        }
    }
    if (corpus->scheme == SCHEME_PLAIN)
        sentence->span_count = 0;
    TRY(buffer_status(&loader->name));
    return arena_status(&corpus->arena);
}

static Status count_labels(Corpus *corpus, const char *path, const Sentence *sentence) {
    bool is_plain = corpus->scheme == SCHEME_PLAIN;
    size_t count = is_plain ? sentence->token_count : sentence->span_count;
    for (size_t i = 0; i < count; i++)
        TRY(counter_add(&corpus->labels, is_plain ? sentence->tokens[i].tag : sentence->spans[i].label, 1));
    int most = is_plain ? MOST_TAGS : MOST_SPAN_TYPES;
    if (string_table_count(&corpus->labels.strings) > most)
        return fail_at(
            path, sentence->tokens->line,
            "there are more than %d distinct labels, so this is probably the wrong column; choose the "
            "right one with --label",
            most);
    return TAGLINE_OK;
}

static Status resolve_document(Loader *loader, const Document *document) {
    Corpus *corpus = loader->corpus;
    for (const Record *record = document->records; record < document->records + document->record_count;
         record++)
        for (size_t s = 0; s < record->sentence_count; s++) {
            Sentence *sentence = &document->sentences[record->first_sentence + s];
            if (record->has_spans)
                TRY(tags_from_sentence(loader, sentence));
            else if (corpus->scheme != SCHEME_PLAIN)
                TRY(spans_from_sentence(loader, document, sentence));
            TRY(count_labels(corpus, document->path, sentence));
            loader->previous = sentence;
        }
    return TAGLINE_OK;
}

static Status list_misfits_in(const Document *document, const StringTable *misfits, Corpus *corpus) {
    for (Sentence *s = document->sentences; s < document->sentences + document->sentence_count; s++)
        for (Token *token = s->tokens; token < s->tokens + s->token_count; token++) {
            if (string_table_find(misfits, token->tag) == NOT_FOUND)
                continue;
            error_set(document->path, token->line, "the tag '%.*s' does not fit the %s span tags; correct it",
                      SHOWN(token->tag), SCHEME_NAMES[corpus->scheme]);
            TRY(problems_keep_error(&corpus->problems));
            token->tag = slice_of("O");
        }
    return TAGLINE_OK;
}

/* Keeps an error for each tag that fits no scheme, and reads on as if it were O. */
static Status list_misfits(Loader *loader) {
    Corpus *corpus = loader->corpus;
    StringTable misfits = {};
    Status status = scheme_survey_misfits(&loader->survey, &corpus->scheme, &misfits);
    for (size_t d = 0; d < corpus->document_count && status == TAGLINE_OK; d++)
        status = list_misfits_in(&corpus->documents[d], &misfits, corpus);
    string_table_free(&misfits);
    return status;
}

static Status resolve(Loader *loader) {
    Corpus *corpus = loader->corpus;
    TagKind kind = loader->job.options->tag_kind;
    if (kind == TAGS_BY_DATA && loader->has_text_spans)
        kind = TAGS_SPANS;
    Status decision = scheme_survey_decide(&loader->survey, kind, &corpus->scheme);
    TRY(decision != TAGLINE_OK && loader->job.options->on_error == ON_ERROR_LIST ? list_misfits(loader)
                                                                                 : decision);
    for (size_t d = 0; d < corpus->document_count; d++)
        TRY(resolve_document(loader, &corpus->documents[d]));
    if (loader->has_text_spans && scheme_merges_neighbours(corpus->scheme))
        corpus->scheme = SCHEME_IOB2;
    if (corpus->label_field && counter_find(&corpus->labels, slice_of("_")) == corpus->token_count)
        return fail_at(corpus->documents->path, 0,
                       "the field %.60s is '_' for every word; choose another with --label",
                       corpus->label_field);
    return buffer_status(&corpus->problems.list);
}

static Status adopt_features(const ReadOptions *options, FeatureSet *set) {
    TRY(feature_set_copy(options->known, set));
    bool has_other_labels = options->label && !feature_set_is_empty(set);
    return has_other_labels ? feature_set_keep_keys(set, KEYS_OF_LABELS, options->label) : TAGLINE_OK;
}

static Status load(Loader *loader, const char *const *paths, size_t count) {
    Corpus *corpus = loader->corpus;
    if (count == 0)
        return fail(TAGLINE_ERROR_USAGE, "there is no file to read");
    if (loader->job.options->label_names)
        TRY(label_names_read(loader->job.options->label_names, &corpus->arena, &loader->names));
    if (loader->options.known)
        TRY(adopt_features(&loader->options, &corpus->features));
    for (size_t i = 0; i < count; i++) {
        TRY(read_file(loader, paths[i]));
        /* The first file settles the features, but any JSON record may bring new keys. */
        if (corpus->features.naming != NAMED_BY_KEY)
            loader->options = read_options_following(loader->options, &corpus->features);
    }
    TRY(take_documents(loader, paths[0]));
    if (corpus->features.naming == NAMED_BY_KEY && !loader->options.known)
        TRY(keyed_features_settle(corpus));
    TRY(resolve(loader));
    report_problems(loader);
    return TAGLINE_OK;
}

static Status read_corpus(const char *const *paths, size_t count, const ReadOptions *options,
                          const Tokeniser *tokeniser, const Listener *listener, bool is_blind,
                          Corpus *corpus) {
    static const Tokeniser FIXED_RULES;
    *corpus = (Corpus){};
    Loader loader = {
        .corpus = corpus,
        .options = *options,
        .job = {.options = &loader.options,
                .learned = &corpus->features,
                .listener = listener,
                .needs_labels = true,
                .problems = &corpus->problems},
        .tokeniser = tokeniser ? tokeniser : &FIXED_RULES,
        .is_blind = is_blind,
    };
    Status status = load(&loader, paths, count);
    scheme_survey_free(&loader.survey);
    buffer_free(&loader.documents);
    buffer_free(&loader.tags);
    buffer_free(&loader.spans);
    buffer_free(&loader.name);
    return status;
}

Status corpus_read(const char *const *paths, size_t count, const ReadOptions *options,
                   const Tokeniser *tokeniser, const Listener *listener, Corpus *corpus) {
    return read_corpus(paths, count, options, tokeniser, listener, false, corpus);
}

Status corpus_read_blind(const char *const *paths, size_t count, const ReadOptions *options,
                         const Tokeniser *tokeniser, const Listener *listener, Corpus *corpus) {
    return read_corpus(paths, count, options, tokeniser, listener, true, corpus);
}

void corpus_free(Corpus *corpus) {
    arena_free(&corpus->arena);
    feature_set_free(&corpus->features);
    counter_free(&corpus->labels);
    buffer_free(&corpus->problems.list);
    buffer_free(&corpus->problems.errors);
    *corpus = (Corpus){};
}
