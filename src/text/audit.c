#include "text/audit.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/unicode.h"

/* A distinct run of words. */
typedef struct {
    uint64_t files;    /* a bit for each of the first files that holds it */
    size_t last_file;  /* the latest that does */
    size_t file, line; /* where it was first seen */
    uint64_t answers;  /* a hash of its labels there */
} Sighting;

typedef struct {
    Audit *audit;
    size_t index; /* of the file at hand */
    StringTable first_words;
    StringTable sentences; /* by a 128-bit hash of their words */
    Buffer sightings;      /* Sighting[sentences] */
    Buffer scratch;
} Auditor;

static FileAudit *current(const Auditor *auditor) {
    return &auditor->audit->files[auditor->index];
}

static Status add_finding(Auditor *auditor, Finding finding) {
    FileAudit *file = current(auditor);
    file->error_count += finding.is_error;
    auditor->audit->error_count += finding.is_error;
    buffer_add(&file->findings, &finding, sizeof finding);
    TRY(arena_status(&auditor->audit->arena));
    return buffer_status(&file->findings);
}

PRINTF_LIKE(4) static Status warn(Auditor *auditor, size_t line, const char *kind, const char *format, ...) {
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    unicode_make_printable(message);
    const char *copy = arena_copy(&auditor->audit->arena, slice_of(message)).data;
    return add_finding(auditor, (Finding){line, kind, copy, false});
}

/* Takes apart "FILE:LINE: cause" or "FILE: cause". Any other message is kept whole. */
static Status add_error(Auditor *auditor, const char *message) {
    const char *path = current(auditor)->path;
    size_t line = 0, size = strlen(path);
    if (strncmp(message, path, size) == 0 && message[size] == ':') {
        char *end;
        line = strtoull(message + size + 1, &end, 10);
        message = end + strspn(end, ": ");
    }
    const char *copy = arena_copy(&auditor->audit->arena, slice_of(message)).data;
    return add_finding(auditor, (Finding){line, "bad_data", copy, true});
}

static Status add_problems(Auditor *auditor, const Problems *problems) {
    for (size_t at = 0; at < problems->errors.size; at += strlen(problems->errors.data + at) + 1)
        TRY(add_error(auditor, problems->errors.data + at));
    for (size_t i = 0; i < BUFFER_COUNT(&problems->list, Problem); i++) {
        Problem problem = BUFFER_ITEMS(&problems->list, const Problem)[i];
        if (problem.kind != PROBLEM_SKIPPED) /* its error has been listed */
            TRY(add_finding(auditor, (Finding){problem.line, problem_name(problem.kind),
                                               problem_description(problem.kind), false}));
    }
    return TAGLINE_OK;
}

static void add_piece(Buffer *out, Slice piece) {
    buffer_add_slice(out, piece);
    buffer_add_char(out, '\0');
}

/* The same for the same spans, whatever their scheme. */
static uint64_t hash_answers(const Sentence *sentence, Scheme scheme, Buffer *scratch) {
    scratch->size = 0;
    for (size_t t = 0; scheme == SCHEME_PLAIN && t < sentence->token_count; t++)
        add_piece(scratch, sentence->tokens[t].tag);
    for (size_t i = 0; i < sentence->span_count; i++) {
        BUFFER_PUSH(scratch, size_t, sentence->spans[i].start);
        BUFFER_PUSH(scratch, size_t, sentence->spans[i].end);
        add_piece(scratch, sentence->spans[i].label);
    }
    return XXH3_64bits(scratch->data, scratch->size);
}

/* With their features, if they have any. */
static XXH128_hash_t hash_words(const Sentence *sentence, size_t number_count, Buffer *scratch) {
    scratch->size = 0;
    for (size_t t = 0; t < sentence->token_count; t++) {
        const Features *features = sentence->tokens[t].features;
        add_piece(scratch, sentence->tokens[t].word);
        if (features && number_count)
            BUFFER_PUSH(scratch, uint64_t, XXH3_64bits(features->numbers, number_count * sizeof(float)));
        for (size_t i = 0; features && i < features->symbol_count; i++)
            add_piece(scratch, features->symbols[i]);
    }
    return XXH3_128bits(scratch->data, scratch->size);
}

static Status note_repeat(Auditor *auditor, const Sighting *first, size_t line, uint64_t answers) {
    FileAudit *file = current(auditor);
    file->duplicates += first->last_file == auditor->index;
    for (size_t other = 0; other < MIN(auditor->index, MOST_COMPARED_FILES); other++)
        file->shared[other] += first->files >> other & 1;
    if (answers == first->answers)
        return TAGLINE_OK;
    return warn(auditor, line, "conflict", "the same sentence has other tags at %s:%zu",
                auditor->audit->files[first->file].path, first->line);
}

static Status note_sentence(Auditor *auditor, const Sentence *sentence) {
    size_t line = sentence->tokens->line;
    XXH128_hash_t words =
        hash_words(sentence, (size_t)current(auditor)->features.number_count, &auditor->scratch);
    uint64_t answers = hash_answers(sentence, current(auditor)->scheme, &auditor->scratch);
    TRY(buffer_status(&auditor->scratch));
    int32_t id;
    TRY(string_table_add(&auditor->sentences, (Slice){(const char *)&words, sizeof words}, &id));
    bool is_new = (size_t)id == BUFFER_COUNT(&auditor->sightings, Sighting);
    if (is_new)
        BUFFER_PUSH(&auditor->sightings, Sighting,
                    {.file = auditor->index, .line = line, .answers = answers});
    TRY(buffer_status(&auditor->sightings));
    Sighting *sighting = &BUFFER_ITEMS(&auditor->sightings, Sighting)[id];
    if (!is_new)
        TRY(note_repeat(auditor, sighting, line, answers));
    sighting->last_file = auditor->index;
    sighting->files |= auditor->index < MOST_COMPARED_FILES ? UINT64_C(1) << auditor->index : 0;
    return TAGLINE_OK;
}

/* The first file stands for the training data, so a label that it lacks could never be predicted. */
static Status note_label(Auditor *auditor, Slice label, size_t line) {
    FileAudit *file = current(auditor), *first = auditor->audit->files;
    if (file != first && first->is_read && !counter_find(&file->labels, label) &&
        !counter_find(&first->labels, label))
        TRY(warn(auditor, line, "new_label", "the label '%.*s' is not in %s", SHOWN(label), first->path));
    return counter_add(&file->labels, label, 1);
}

static Status audit_sentence(Auditor *auditor, const Sentence *sentence, StringTable *words) {
    FileAudit *file = current(auditor);
    file->spans += sentence->span_count;
    file->longest_sentence = MAX(file->longest_sentence, sentence->token_count);
    for (const Token *token = sentence->tokens; token < sentence->tokens + sentence->token_count; token++) {
        TRY(string_table_add(words, token->word, &(int32_t){}));
        file->unseen_tokens +=
            auditor->index && string_table_find(&auditor->first_words, token->word) == NOT_FOUND;
        if (file->scheme == SCHEME_PLAIN)
            TRY(note_label(auditor, token->tag, token->line));
    }
    for (size_t i = 0; i < sentence->span_count; i++)
        TRY(note_label(auditor, sentence->spans[i].label, sentence->tokens[sentence->spans[i].start].line));
    return note_sentence(auditor, sentence);
}

static Status audit_corpus(Auditor *auditor, const Corpus *corpus) {
    FileAudit *file = current(auditor);
    TRY(feature_set_copy(&corpus->features, &file->features));
    file->is_read = true;
    file->scheme = corpus->scheme;
    file->documents = corpus->document_count;
    file->sentences = corpus->sentence_count;
    file->tokens = corpus->token_count;
    StringTable own_words = {}, *words = auditor->index ? &own_words : &auditor->first_words;
    Status status = TAGLINE_OK;
    for (size_t d = 0; d < corpus->document_count; d++)
        for (size_t s = 0; s < corpus->documents[d].sentence_count && status == TAGLINE_OK; s++)
            status = audit_sentence(auditor, &corpus->documents[d].sentences[s], words);
    file->distinct_words = file->features.lacks_words ? 0 : (size_t)string_table_count(words);
    string_table_free(&own_words);
    return status;
}

static int compare_findings(const void *a, const void *b) {
    const Finding *x = a, *y = b;
    if (x->line != y->line)
        return x->line < y->line ? -1 : 1;
    return x->is_error != y->is_error ? y->is_error - x->is_error : strcmp(x->message, y->message);
}

static Status audit_file(Auditor *auditor, const ReadOptions *options, const Listener *listener) {
    FileAudit *file = current(auditor);
    Corpus corpus;
    Status status = corpus_read(&file->path, 1, options, nullptr, listener, &corpus);
    if (status == TAGLINE_OK)
        status = audit_corpus(auditor, &corpus);
    else if (status == TAGLINE_ERROR_DATA)
        status = add_error(auditor, error_message());
    if (status == TAGLINE_OK)
        status = add_problems(auditor, &corpus.problems);
    if (file->findings.size)
        qsort(file->findings.data, BUFFER_COUNT(&file->findings, Finding), sizeof(Finding), compare_findings);
    corpus_free(&corpus);
    return status;
}

Status audit_files(const char *const *paths, size_t count, const ReadOptions *options,
                   const Listener *listener, Audit *audit) {
    *audit = (Audit){};
    audit->files = ARENA_ZEROS(&audit->arena, FileAudit, count);
    TRY(arena_status(&audit->arena));
    audit->file_count = count;
    ReadOptions listing = *options;
    listing.on_error = ON_ERROR_LIST;
    Auditor auditor = {.audit = audit};
    Status status = TAGLINE_OK;
    for (; auditor.index < count && status == TAGLINE_OK; auditor.index++) {
        current(&auditor)->path = paths[auditor.index];
        status = audit_file(&auditor, &listing, listener);
        /* As in training, the first file's features are those of the rest. */
        if (auditor.index == 0 && !feature_set_is_empty(&audit->files->features))
            listing = read_options_following(listing, &audit->files->features);
    }
    string_table_free(&auditor.first_words);
    string_table_free(&auditor.sentences);
    buffer_free(&auditor.sightings);
    buffer_free(&auditor.scratch);
    return status;
}

void audit_free(Audit *audit) {
    for (size_t i = 0; i < audit->file_count; i++) {
        buffer_free(&audit->files[i].findings);
        counter_free(&audit->files[i].labels);
        feature_set_free(&audit->files[i].features);
    }
    arena_free(&audit->arena);
}
