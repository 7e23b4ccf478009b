/* A row is a word and its numbers. fastText and word2vec put a line "ROWS WIDTH" first, and word2vec's
 * binary files hold the numbers as little-endian floats. */
#include "model/vectors.h"

#include <float.h>
#include <math.h>

#include "base/number.h"
#include "base/unicode.h"
#include "model/spelling.h"
#include "text/input.h"

enum { BINARY_WORD_LIMIT = 4096, ROWS_PER_PROGRESS = 1024 };

typedef struct {
    const char *path;
    Input *input;
    Vectors *vectors;
    size_t line;
    size_t rows, promised_rows; /* the latter is 0 without a header */
    bool is_binary;
    Buffer composed;
    float row[MOST_VECTOR_WIDTH];
} VectorReader;

/* Text rows are read from the right, since a word may hold spaces. */

static bool is_gap(char byte) {
    return byte == ' ' || byte == '\t';
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static void drop_gaps(Slice *line) {
    while (line->size && is_gap(line->data[line->size - 1]))
        line->size--;
}

/* Removes the last field from the line, and the gaps before it. */
static Slice take_field(Slice *line) {
    size_t end = line->size;
    while (line->size && !is_gap(line->data[line->size - 1]))
        line->size--;
    Slice field = slice_between(*line, line->size, end);
    drop_gaps(line);
    return field;
}

/* Takes a last field like " -0.12345", the form of nearly all, far faster than strtod. */
static bool take_plain_decimal(Slice *line, float *number) {
    static const float UNITS[] = {1,     1e-1f,  1e-2f,  1e-3f,  1e-4f,  1e-5f,  1e-6f,  1e-7f,  1e-8f,
                                  1e-9f, 1e-10f, 1e-11f, 1e-12f, 1e-13f, 1e-14f, 1e-15f, 1e-16f, 1e-17f};
    const char *text = line->data;
    size_t at = line->size;
    uint64_t digits = 0, place = 1;
    for (; at > 0 && is_digit(text[at - 1]); place *= 10)
        digits += place * (uint64_t)(text[--at] - '0');
    size_t decimals = line->size - at;
    if (decimals >= COUNT_OF(UNITS) || at < 4 || text[at - 1] != '.' || !is_digit(text[at - 2]))
        return false;
    digits += place * (uint64_t)(text[at - 2] - '0');
    int is_negative = text[at - 3] == '-';
    at -= 3 + (size_t)is_negative;
    if (!is_gap(text[at]))
        return false;
    *number = (float)((int64_t)digits * (1 - 2 * is_negative)) * UNITS[decimals];
    line->size = at;
    drop_gaps(line);
    return true;
}

/* Whether a field is meant as a number, finite or not. */
static bool is_numeric(Slice field) {
    if (number_parse(field, &(double){}))
        return true;
    if (slice_starts_with(field, "-"))
        field = slice_between(field, 1, field.size);
    return slice_is_caseless(field, "nan") || slice_is_caseless(field, "inf");
}

/* The numbers at the end of a line; its first field is a word, whatever it looks like. */
static size_t count_numbers(Slice line) {
    for (size_t count = 0;; count++) {
        Slice field = take_field(&line);
        if (field.data == line.data || !is_numeric(field))
            return count;
    }
}

static bool is_whole(Slice field) {
    for (size_t i = 0; i < field.size; i++)
        if (!is_digit(field.data[i]))
            return false;
    return field.size > 0;
}

/* In "Apollo 11 0.25 0.5", 11 is part of the word; in "Apollo 0.1 0.25 0.5", 0.1 is a number too many. */
static bool has_extra_number(Slice line, Slice word) {
    Slice numbers = slice_between(line, word.size, line.size), last = take_field(&word);
    return word.size && is_numeric(last) && !(is_whole(last) && slice_has(numbers, '.'));
}

static Status fail_width(const VectorReader *reader, Slice line) {
    return fail_at(reader->path, reader->line,
                   "expected a word and %d numbers, but found %zu; the file is cut short or damaged, so get "
                   "it again",
                   reader->vectors->width, count_numbers(line));
}

static Status parse_text_row(VectorReader *reader, Slice line, Slice *word) {
    Slice rest = line;
    for (int i = reader->vectors->width; i-- > 0;) {
        if (take_plain_decimal(&rest, &reader->row[i]))
            continue;
        Slice field = take_field(&rest);
        double number;
        if (field.data == line.data)
            return fail_width(reader, line);
        if (!number_parse(field, &number) || fabs(number) > FLT_MAX)
            return fail_at(reader->path, reader->line,
                           "expected %d finite numbers, but found '%.*s'; repair or remove the line",
                           reader->vectors->width, SHOWN(field));
        reader->row[i] = (float)number;
    }
    *word = rest;
    while (word->size && is_gap(word->data[0]))
        *word = slice_between(*word, 1, word->size);
    return has_extra_number(line, rest) ? fail_width(reader, line) : TAGLINE_OK;
}

/* The next line that is not blank, without its last gaps. Its data is null at the end. */
static Status next_line(VectorReader *reader, Slice *line) {
    do {
        TRY(input_line(reader->input, line));
        reader->line++;
        drop_gaps(line);
    } while (line->data && line->size == 0);
    return TAGLINE_OK;
}

/* Binary rows */

static size_t binary_size(const VectorReader *reader) {
    return (size_t)reader->vectors->width * sizeof(float);
}

/* The word's data is null at the end. */
static Status read_binary_row(VectorReader *reader, Slice *word) {
    Slice bytes;
    TRY(input_peek(reader->input, BINARY_WORD_LIMIT + binary_size(reader), &bytes));
    reader->line++;
    size_t start = bytes.size && bytes.data[0] == '\n';
    *word = (Slice){};
    if (start == bytes.size)
        return TAGLINE_OK;
    const char *space = memchr(bytes.data, ' ', MIN(bytes.size, BINARY_WORD_LIMIT));
    size_t end = space ? (size_t)(space - bytes.data) : bytes.size;
    if (end + 1 + binary_size(reader) > bytes.size)
        return fail_at(
            reader->path, reader->line,
            "expected a word and %d binary numbers; the file is cut short or damaged, so get it again",
            reader->vectors->width);
    memcpy(reader->row, bytes.data + end + 1, binary_size(reader));
    for (int i = 0; i < reader->vectors->width; i++)
        if (!isfinite(reader->row[i]))
            return fail_at(reader->path, reader->line,
                           "a number is NaN or infinite; repair or remove the row");
    *word = slice_between(bytes, start, end);
    input_skip(reader->input, end + 1 + binary_size(reader));
    return TAGLINE_OK;
}

static bool is_text(Slice bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        if ((unsigned char)bytes.data[i] < ' ' && bytes.data[i] != '\t')
            return false;
    return unicode_valid_size(bytes) == bytes.size;
}

/* After a header, the file is binary if the first row does not read as text. */
static Status detect_binary(VectorReader *reader) {
    Slice bytes;
    TRY(input_peek(reader->input, BINARY_WORD_LIMIT + 8 * binary_size(reader), &bytes));
    size_t start = 0, end = 0;
    while (end < bytes.size && bytes.data[end] != '\n' && bytes.data[end] != '\r')
        end++;
    while (start < end && !is_gap(bytes.data[start]))
        start++;
    Slice line = slice_between(bytes, 0, end);
    drop_gaps(&line);
    if (start == end || count_numbers(line) >= (size_t)reader->vectors->width)
        return TAGLINE_OK;
    /* A float may hold the byte of a line end, so look at a whole row's worth, line by line. */
    size_t stop = MIN(bytes.size, start + 1 + binary_size(reader));
    for (end = start; end <= stop && !reader->is_binary; end++)
        if (end == stop || bytes.data[end] == '\n' || bytes.data[end] == '\r') {
            reader->is_binary = !is_text(slice_between(bytes, start, end));
            start = end + 1;
        }
    return TAGLINE_OK;
}

/* The whole file */

/* Keeps the row, unless an earlier one had the same word. */
static Status keep_row(VectorReader *reader, Slice word) {
    Vectors *vectors = reader->vectors;
    reader->rows++;
    reader->composed.size = 0;
    spelling_add(&reader->composed, word);
    TRY(buffer_status(&reader->composed));
    int32_t id;
    TRY(string_table_add(&vectors->words, buffer_slice(&reader->composed), &id));
    if ((size_t)id < BUFFER_COUNT(&vectors->scales, float))
        return TAGLINE_OK;

    int width = vectors->width;
    const float *row = reader->row;
    int8_t *restrict values = buffer_extend(&vectors->values, (size_t)width);
    if (!values)
        return fail_memory();
    float largest = 0;
    for (int i = 0; i < width; i++)
        largest = MAX(largest, fabsf(row[i]));
    float scale = largest / INT8_MAX, inverse = scale >= FLT_MIN ? 1 / scale : 0;
    for (int i = 0; i < width; i++)
        values[i] = (int8_t)(row[i] * inverse + copysignf(0.5f, row[i]));
    BUFFER_PUSH(&vectors->scales, float, scale);
    return buffer_status(&vectors->scales);
}

static Status set_width(VectorReader *reader, double width) {
    if (width < 1 || width > MOST_VECTOR_WIDTH)
        return fail_at(reader->path, reader->line,
                       "expected a word and 1 to %d numbers, but found %.0f; give word vectors from GloVe, "
                       "word2vec or fastText (its .vec file)",
                       MOST_VECTOR_WIDTH, width);
    reader->vectors->width = (int)width;
    return TAGLINE_OK;
}

/* The first line gives the width, as a header or as a row. */
static Status read_first_line(VectorReader *reader) {
    Slice line;
    TRY(next_line(reader, &line));
    if (!line.data)
        return TAGLINE_OK;
    Slice rest = line, second = take_field(&rest), first = take_field(&rest);
    double rows, width;
    if (rest.size == 0 && is_whole(first) && is_whole(second) && number_parse(first, &rows) &&
        number_parse(second, &width)) {
        reader->promised_rows = (size_t)fmin(rows, INT32_MAX);
        TRY(set_width(reader, width));
        return detect_binary(reader);
    }
    TRY(set_width(reader, (double)count_numbers(line)));
    Slice word;
    TRY(parse_text_row(reader, line, &word));
    return keep_row(reader, word);
}

/* The word's data is null at the end. */
static Status read_row(VectorReader *reader, Slice *word) {
    if (reader->is_binary)
        return read_binary_row(reader, word);
    TRY(next_line(reader, word));
    return word->data ? parse_text_row(reader, *word, word) : TAGLINE_OK;
}

static Status check_row_count(const VectorReader *reader) {
    if (reader->promised_rows && reader->rows != reader->promised_rows)
        return fail_at(
            reader->path, reader->line,
            "the first line promises %zu words, but the file %s %zu; get it again, or correct that "
            "line",
            reader->promised_rows, reader->rows < reader->promised_rows ? "is cut short after" : "holds",
            reader->rows);
    if (reader->rows == 0)
        return fail_at(reader->path, 0, "no word vectors; give a file from GloVe, word2vec or fastText");
    return TAGLINE_OK;
}

static Status read_rows(VectorReader *reader, size_t limit, const Listener *listener) {
    TRY(read_first_line(reader));
    size_t expected = limit ? MIN(limit, reader->promised_rows) : reader->promised_rows;
    while (limit == 0 || BUFFER_COUNT(&reader->vectors->scales, float) < limit) {
        if (reader->rows % ROWS_PER_PROGRESS == 1)
            TRY(listener_progress(listener, "reading vectors",
                                  expected ? fmin(1, (double)reader->rows / (double)expected) : NAN, NAN));
        Slice word;
        TRY(read_row(reader, &word));
        if (!word.data)
            return check_row_count(reader);
        TRY(keep_row(reader, word));
    }
    return TAGLINE_OK;
}

Status vectors_read(const char *path, size_t limit, const Listener *listener, Vectors *vectors) {
    *vectors = (Vectors){};
    VectorReader reader = {.path = path, .vectors = vectors};
    TRY(input_open(path, nullptr, &reader.input));
    Status status = read_rows(&reader, limit, listener);
    input_close(reader.input);
    buffer_free(&reader.composed);
    return status;
}

void vectors_free(Vectors *vectors) {
    string_table_free(&vectors->words);
    buffer_free(&vectors->values);
    buffer_free(&vectors->scales);
    *vectors = (Vectors){};
}
