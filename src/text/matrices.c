#include "text/matrices.h"

#include <math.h>

#include "base/unicode.h"

/* Has no branch, so that it is vectorised. */
static bool are_finite(const float *values, size_t count) {
    int misfits = 0;
    for (size_t i = 0; i < count; i++)
        misfits |= !isfinite(values[i]);
    return !misfits;
}

Status matrix_check_finite(const char *path, size_t line, tagline_matrix matrix) {
    if (are_finite(matrix.values, matrix.rows * matrix.columns))
        return TAGLINE_OK;
    size_t at = 0;
    while (isfinite(matrix.values[at]))
        at++;
    return fail_at(path, line, "row %zu, column %zu (counted from 1) is %s", at / matrix.columns + 1,
                   at % matrix.columns + 1,
                   isnan(matrix.values[at]) ? "NaN; fill in the missing value, or leave out the step"
                                            : "infinite, or too large for a 32-bit float; correct it");
}

static Status check_steps(const Reader *reader, size_t line, tagline_matrix matrix, bool has_words) {
    TRY(reader_take_vectors(reader, line, matrix.columns, has_words));
    return matrix_check_finite(reader->path, line, matrix);
}

Status matrix_check(const char *name, tagline_matrix matrix, bool has_words, const FeatureSet *set) {
    Reader reader = {.path = name, .job.options = &(ReadOptions){.known = set}};
    return check_steps(&reader, 0, matrix, has_words);
}

Token *matrix_steps(tagline_matrix matrix, Arena *arena) {
    Token *steps = ARENA_ARRAY(arena, Token, matrix.rows);
    Features *features = ARENA_ARRAY(arena, Features, matrix.rows);
    for (size_t t = 0; steps && features && t < matrix.rows; t++) {
        features[t] = (Features){.numbers = matrix.values + t * matrix.columns};
        steps[t] = (Token){.word = slice_of(""), .tag = slice_of(""), .features = &features[t]};
    }
    return features ? steps : nullptr;
}

/* Keeping labelled sequences */

/* Its numbers are followed by each step's tag and word, with a NUL after each, and then by padding. */
typedef struct {
    size_t size; /* with all that */
    size_t rows, columns;
    bool has_words, continues_document;
    float values[];
} Stored;

static const char *word_of(const tagline_sequence *sequence, size_t t) {
    return sequence->tokens ? sequence->tokens[t] : "";
}

Status matrices_add(MemoryData *file, const tagline_sequence *sequence) {
    tagline_matrix matrix = sequence->numbers;
    if (matrix.rows > MOST_RECORD_TOKENS || matrix.columns > MOST_NUMBERS)
        return fail_at(file->name, 0, "a matrix is %zu by %zu; give it at most %d steps of %d numbers",
                       matrix.rows, matrix.columns, MOST_RECORD_TOKENS, MOST_NUMBERS);
    size_t number_bytes = matrix.rows * matrix.columns * sizeof(float), size = sizeof(Stored) + number_bytes;
    for (size_t t = 0; t < matrix.rows; t++)
        size += strlen(sequence->tags[t]) + strlen(word_of(sequence, t)) + 2;
    size += -size % alignof(Stored);
    Stored *stored = buffer_extend(&file->bytes, size);
    if (!stored)
        return fail_memory();
    *stored = (Stored){size, matrix.rows, matrix.columns, sequence->tokens, sequence->continues_document};
    if (number_bytes)
        memcpy(stored->values, matrix.values, number_bytes);
    char *text = (char *)stored->values + number_bytes;
    for (size_t t = 0; t < matrix.rows; t++)
        text = stpcpy(stpcpy(text, sequence->tags[t]) + 1, word_of(sequence, t)) + 1;
    return TAGLINE_OK;
}

/* Reading them. A sequence's number stands for its line. */

typedef struct {
    size_t bytes_passed, line;
    Buffer sentences, records;
} Cursor;

static Status check_strings(const Reader *reader, const Token *step, size_t row) {
    bool is_sound = step->tag.size && unicode_valid_size(step->tag) == step->tag.size;
    for (size_t i = 0; i < step->tag.size; i++)
        is_sound &= (unsigned char)step->tag.data[i] >= ' ';
    if (!is_sound)
        return fail_at(reader->path, step->line,
                       "the tag of row %zu is empty, is not UTF-8, or holds a control code; correct it", row);
    if (unicode_valid_size(step->word) < step->word.size)
        return fail_at(reader->path, step->line, "token %zu is not UTF-8 text; convert it to UTF-8", row);
    return TAGLINE_OK;
}

static Status read_steps(const Reader *reader, const Stored *stored, Arena *arena, Token **steps) {
    size_t line = ((const Cursor *)reader->state)->line;
    tagline_matrix matrix = {stored->values, stored->rows, stored->columns};
    TRY(check_steps(reader, line, matrix, stored->has_words));
    bool lacks_words = reader_features(reader)->lacks_words;
    if (lacks_words && stored->has_words && reader_learned_features(reader))
        return reader_fail_features(reader, line, "there are tokens here too", "give them to all or to none");
    if (!(*steps = matrix_steps(matrix, arena)))
        return fail_memory();
    const char *text = (const char *)(matrix.values + matrix.rows * matrix.columns);
    for (size_t t = 0; t < matrix.rows; t++) {
        Slice tag = slice_of(text), word = slice_of(text + tag.size + 1);
        text = word.data + word.size + 1;
        Token *step = &(*steps)[t];
        *step = (Token){lacks_words ? step->word : word, unicode_trim(tag), line, step->features};
        TRY(check_strings(reader, step, t + 1));
    }
    return TAGLINE_OK;
}

static Status read_record(const Reader *reader, const Stored *stored, Arena *arena) {
    Cursor *cursor = reader->state;
    cursor->bytes_passed += stored->size;
    Record record = {.line = ++cursor->line, .first_sentence = BUFFER_COUNT(&cursor->sentences, Sentence)};
    Token *steps = nullptr;
    if (stored->rows)
        TRY(reader_forgive(reader, read_steps(reader, stored, arena, &steps), &record.is_skipped));
    record.sentence_count = stored->rows && !record.is_skipped;
    if (record.sentence_count)
        BUFFER_PUSH(&cursor->sentences, Sentence, {.tokens = steps, .token_count = stored->rows});
    buffer_add(&cursor->records, &record, sizeof record);
    return TAGLINE_OK;
}

/* The next sequence, or null. */
static const Stored *peek(const Reader *reader) {
    const Buffer *bytes = &memory_data_find(reader->job.options->in_memory, reader->path)->bytes;
    size_t at = ((const Cursor *)reader->state)->bytes_passed;
    return at < bytes->size ? (const void *)(bytes->data + at) : nullptr;
}

static Status next_document(Reader *reader, Arena *arena, Document *document, bool *done) {
    const ReadOptions *options = reader->job.options;
    if (!options->known && (options->features || options->word || options->label || options->sequence))
        return fail(TAGLINE_ERROR_USAGE,
                    "a matrix has no named columns; leave out --features, --word, --label and --sequence");
    Cursor *cursor = reader->state;
    const Stored *stored = peek(reader);
    *done = !stored;
    while (stored && (cursor->records.size == 0 || stored->continues_document)) {
        TRY(read_record(reader, stored, arena));
        TRY(buffer_status(&cursor->records));
        stored = peek(reader);
    }
    document->sentence_count = BUFFER_COUNT(&cursor->sentences, Sentence);
    document->record_count = BUFFER_COUNT(&cursor->records, Record);
    document->is_marked = document->record_count > 1;
    document->sentences = arena_take(arena, &cursor->sentences);
    document->records = arena_take(arena, &cursor->records);
    return arena_status(arena);
}

static void close_cursor(void *state) {
    Cursor *cursor = state;
    buffer_free(&cursor->sentences);
    buffer_free(&cursor->records);
}

const FormatReader MATRIX_READER = {sizeof(Cursor), next_document, close_cursor, nullptr};
