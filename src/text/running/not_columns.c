/* Tagging a column file as running text would tag its tags. */
#include "text/running/running.h"

enum { SAMPLE_SIZE = 8 << 10, MOST_COLUMNS = 16, FEWEST_ROWS_OF_ONE_TAG = 5 };

/* What one column, counted from the last, holds in the sample. */
typedef struct {
    size_t tags;
    Slice first_tag;
    bool varies;
} Tally;

static bool is_known_tag(const TagSet *tags, Slice field) {
    if (tags->scheme == SCHEME_PLAIN)
        return string_table_find(&tags->labels, field) != NOT_FOUND;
    return tag_looks_like_span(field) ||
           string_table_find(&tags->labels, tag_parse(field, tags->scheme).type) != NOT_FOUND;
}

/* Takes from the end of `rest` its last run of other bytes than `separators`. */
static Slice take_last(Slice *rest, const char *separators) {
    while (rest->size && strchr(separators, rest->data[rest->size - 1]))
        rest->size--;
    Slice all = *rest;
    while (rest->size && !strchr(separators, rest->data[rest->size - 1]))
        rest->size--;
    return slice_between(all, rest->size, all.size);
}

/* Returns false for a comment or a document's mark. */
static bool survey_line(Slice line, const TagSet *tags, Tally *columns) {
    if (slice_starts_with(line, "#") || slice_starts_with(line, "-DOCSTART-"))
        return false;
    Slice field = take_last(&line, " \t");
    if (!field.size)
        return false;
    for (Tally *column = columns; column < columns + MOST_COLUMNS; column++) {
        Slice earlier = take_last(&line, " \t");
        if (!earlier.size)
            break; /* the first column holds words */
        if (is_known_tag(tags, field)) {
            column->first_tag = column->tags++ ? column->first_tag : field;
            column->varies |= !slice_equal(field, column->first_tag);
        }
        field = earlier;
    }
    return true;
}

/* One tag throughout is a sign only if no word is spelled so: every line of tokens may end in ".". */
static bool holds_tags(const Tally *column, size_t rows) {
    bool is_telling = column->varies || (slice_is(column->first_tag, "O") && rows >= FEWEST_ROWS_OF_ONE_TAG);
    size_t header = rows > 2;
    return is_telling && column->tags + header >= rows - rows / 10;
}

Status reader_refuse_columns(Reader *reader, const TagSet *tags) {
    Slice sample;
    TRY(input_peek(reader->input, SAMPLE_SIZE, &sample));
    sample.size = MIN(sample.size, SAMPLE_SIZE);
    Tally columns[MOST_COLUMNS] = {};
    size_t rows = 0;
    while (sample.size)
        rows += survey_line(take_last(&sample, "\r\n"), tags, columns);
    for (size_t c = 0; c < MOST_COLUMNS; c++)
        if (holds_tags(&columns[c], rows))
            return fail_at(
                reader->path, 0,
                "this looks like columns of words and tags, not running text; say which it is with "
                "--from columns or --from text");
    return TAGLINE_OK;
}
