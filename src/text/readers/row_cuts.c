/* A piece ends with a sentence. If it may hold a document's mark, it goes on to the next sure mark. */
#include "text/readers/row_cuts.h"

#include "base/unicode.h"
#include "text/readers/sample.h"

/* A row of features is long, and its sequence is mostly named near its start. */
enum { ROW_START = 64 };

static Slice lines_from(Slice lines, size_t from) {
    return slice_between(lines, from, lines.size);
}

static size_t place_of(Slice lines, Slice line) {
    return (size_t)(line.data - lines.data);
}

static size_t after_blank_line(Slice lines, size_t from) {
    for (Slice rest = lines_from(lines, from); rest.size;)
        if (without_padding(cut_line(&rest)).size == 0)
            return rest.size ? place_of(lines, rest) : 0;
    return 0;
}

/* Looking for one letter first is quicker, and settles it in a table of numbers. */
static bool may_have_mark(Slice lines) {
    return (slice_has(lines, 'D') && lines_have(lines, DOCUMENT_START)) ||
           (slice_has(lines, 'w') && lines_have(lines, NEW_DOCUMENT));
}

static size_t cut_between_documents(Slice lines, size_t sentence_end, bool (*is_mark)(Slice line)) {
    if (!sentence_end || !may_have_mark(slice_between(lines, 0, sentence_end)))
        return sentence_end;
    for (Slice rest = lines_from(lines, sentence_end); rest.size;) {
        Slice line = cut_line(&rest);
        if (is_mark(line))
            return place_of(lines, line);
    }
    return 0;
}

static bool is_conllu_mark(Slice line) {
    return slice_starts_with(line, "#") && rows_comment(line).starts_document;
}

Status conllu_find_cut(Reader *, Slice lines, size_t from, size_t *cut) {
    *cut = cut_between_documents(lines, after_blank_line(lines, from), is_conllu_mark);
    return TAGLINE_OK;
}

/* Tables */

/* Shortens `lines` to those before the first that leaves a quote open. */
static Status keep_closed_rows(Cells *cells, Dialect dialect, Slice *lines) {
    Slice rest = *lines;
    for (const char *quote; rest.size && (quote = memchr(rest.data, '"', rest.size));) {
        while (quote > rest.data && quote[-1] != '\n')
            quote--;
        rest = lines_from(rest, (size_t)(quote - rest.data));
        Slice line = cut_line(&rest);
        TRY(cells_split(cells, dialect, without_bom(line)));
        if (cells->is_open) {
            lines->size = place_of(*lines, line);
            break;
        }
    }
    return TAGLINE_OK;
}

static Status split_to_sequence(Cells *cells, const Layout *layout, Slice line) {
    Slice start = slice_between(line, 0, MIN(line.size, ROW_START));
    if (start.size < line.size && !slice_has(start, '"')) {
        TRY(cells_split(cells, layout->dialect, start));
        if (cells_count(cells) > layout->sequence + 1)
            return TAGLINE_OK;
    }
    return cells_split(cells, layout->dialect, line);
}

static bool may_be_no_token(const Cells *cells, const Layout *layout, Slice line) {
    return cells_count(cells) == 1 || slice_starts_with(cells_at(cells, 0), "#") ||
           slice_equal(line, buffer_slice(&layout->header));
}

/* The first token whose sequence is surely not that of the token before it. */
static Status find_new_sequence(Cells *cells, const Layout *layout, Slice lines, size_t from, Buffer *latest,
                                size_t *cut) {
    for (Slice rest = lines_from(lines, from); rest.size && !*cut;) {
        size_t start = place_of(lines, rest);
        Slice line = without_bom(cut_line(&rest));
        TRY(split_to_sequence(cells, layout, line));
        bool is_known = latest->size;
        if (may_be_no_token(cells, layout, line))
            latest->size = 0;
        else if (cells_take_new_value(cells, layout->sequence, latest) && is_known)
            *cut = slice_has(line, '\r') ? 0 : start; /* with a CR, it is more than one row */
    }
    return buffer_status(latest);
}

Status table_find_cut(Reader *whole, const Layout *layout, Slice lines, size_t from, size_t *cut) {
    Cells *cells = &((RowReader *)whole->state)->cells;
    if (layout->dialect.has_quoting)
        TRY(keep_closed_rows(cells, layout->dialect, &lines));
    Slice data = lines; /* without the title and the header */
    for (size_t line = input_line_number(whole->input) + 1; line < layout->first_line && data.size; line++)
        cut_line(&data);
    from = MIN(MAX(from, place_of(lines, data)), lines.size);
    if (layout->sequence == NO_COLUMN) {
        *cut = cut_between_documents(lines, after_blank_line(lines, from), is_document_start);
        return TAGLINE_OK;
    }
    Buffer latest = {};
    Status status = find_new_sequence(cells, layout, lines, from, &latest, cut);
    buffer_free(&latest);
    /* The row at the cut may be a mark too, and a sequence may go on past one. */
    Slice rest = lines_from(lines, *cut);
    cut_line(&rest);
    if (*cut && may_have_mark(slice_between(lines, 0, place_of(lines, rest))))
        *cut = 0;
    return status;
}
