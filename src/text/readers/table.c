/* Column and CSV files: a token in each row. */
#include "base/number.h"
#include "base/unicode.h"
#include "text/readers/row_cuts.h"
#include "text/readers/sample.h"

typedef struct {
    RowReader rows;
    Layout *layout; /* its own or, in a piece, its file's */
    Layout own_layout;
    bool has_features;
    Buffer sequence, document; /* the latest values in those columns */
    int token_number;          /* likewise */
    Buffer long_row;           /* one of several lines, if it is to be kept */
    char whole_tags[MOST_LABEL_COLUMNS][NUMBER_ROOM];
} Table;

static Status fail_row(const Reader *reader, const char *cause_and_cure) {
    return fail_at(reader->path, ((const Table *)reader->state)->rows.line_number, "%s", cause_and_cure);
}

/* The input's next line takes the place of the last, so the row so far moves. */
static Status next_line_of_row(Reader *reader, Table *table, Slice *line) {
    Buffer *row = &table->long_row;
    if (table->rows.line.data != row->data) {
        row->size = 0;
        buffer_add_slice(row, table->rows.line);
    }
    buffer_add_slice(row, input_line_end(reader->input));
    TRY(input_line(reader->input, line));
    if (line->data)
        buffer_add_slice(row, *line);
    table->rows.line = buffer_slice(row);
    return buffer_status(row);
}

/* Splits a row, which in CSV may go on over several lines. */
static Status split_row(Reader *reader, Table *table, Slice line) {
    Cells *cells = &table->rows.cells;
    TRY(cells_split(cells, table->layout->dialect, line));
    for (size_t size = line.size; cells->is_open && reader->format == FORMAT_CSV && size <= LONGEST_LINE;
         size += line.size + 1) {
        TRY(next_line_of_row(reader, table, &line));
        if (!line.data)
            break;
        TRY(reader_check_text(reader, line, input_line_number(reader->input)));
        TRY(cells_continue(cells, line));
    }
    return cells->is_open ? fail_row(reader, "a quote is never closed; write the token \" as \"\"\"\"")
                          : TAGLINE_OK;
}

/* A row that starts with '#' is a token if it has the shape of one. */
static bool is_comment(const Table *table) {
    const Layout *layout = table->layout;
    const Cells *cells = &table->rows.cells;
    Slice first = cells_at(cells, 0);
    if (!slice_starts_with(first, "#"))
        return false;
    if (layout->word == NO_COLUMN)
        return cells->written != layout->width || first.size == 1 || first.data[1] == ' ';
    if (layout->word > 0)
        return cells_count(cells) != layout->width ||
               (!table->rows.is_in_sentence && layout->sequence != 0 && !layout->header_line);
    if (cells_count(cells) == layout->width) {
        bool ends_oddly = layout->has_span_tags && (first.size == 1 || slice_has(first, ' ')) &&
                          !tag_looks_like_span(cells_last(cells));
        return !table->rows.is_in_sentence &&
               (ends_oddly || (first.size == 1 && slice_is(cells_at(cells, 2), "=")));
    }
    /* A lone "#oslo" has lost its tag. */
    bool is_lone_word = cells_count(cells) == 1 && !slice_has(first, ' ') && !slice_has(first, '=') &&
                        !slice_starts_with(first, "##");
    if (is_lone_word)
        return first.size == 1 && !table->rows.is_in_sentence;
    return cells_filled(cells) != layout->filled || layout->dialect.separator == ' ';
}

static Status find_boundaries(Table *table, ParsedRow *row) {
    const Layout *layout = table->layout;
    const Cells *cells = &table->rows.cells;
    row->starts_document = cells_take_new_value(cells, layout->document, &table->document);
    row->starts_sentence = cells_take_new_value(cells, layout->sequence, &table->sequence);
    int number;
    if (number_parse_whole(cells_at(cells, layout->counter), &number)) {
        row->starts_sentence |= number <= 1 && number <= table->token_number;
        table->token_number = number;
    }
    return table->document.failed || table->sequence.failed ? fail_memory() : TAGLINE_OK;
}

static bool has_right_width(const Reader *reader, const Table *table) {
    const Layout *layout = table->layout;
    const Cells *cells = &table->rows.cells;
    int count = cells_count(cells);
    if (count == layout->width)
        return true;
    if (layout->dialect.separator == ' ')
        return !reader->job.needs_labels && count < layout->width && count > layout->word;
    /* Extra tabs may line the columns up. */
    if (layout->is_tag_last)
        return layout->dialect.separator == '\t' && cells_filled(cells) == layout->filled;
    return count < layout->width || layout->dialect.separator == '\t';
}

static Status fail_width(const Reader *reader, const Table *table) {
    const Layout *layout = table->layout;
    int count = cells_count(&table->rows.cells);
    const char *cure = count < layout->width ? "add its tag, or what else is missing"
                       : layout->dialect.separator == ' '
                           ? "if a token holds a space, put tabs between the columns"
                           : "put a cell that holds the separator in quotes";
    return fail_at(reader->path, table->rows.line_number,
                   "this row has %d column%s where the others have %d; %s", count, count == 1 ? "" : "s",
                   layout->width, cure);
}

/* In a file with tabs, a row that was typed with spaces. Only a span tag shows that it is not one token. */
static Status resplit_at_spaces(Table *table, Slice line) {
    Cells *cells = &table->rows.cells;
    TRY(cells_split(cells, (Dialect){.separator = ' '}, line));
    if (cells_count(cells) == table->layout->width && tag_looks_like_span(cells_last(cells)))
        return TAGLINE_OK;
    return cells_split(cells, table->layout->dialect, line);
}

static bool is_list(Slice word) {
    return word.size > 4 && (slice_starts_with(word, "['") || slice_starts_with(word, "[\"")) &&
           word.data[word.size - 1] == ']';
}

static Status check_token(Reader *reader, const Table *table, ParsedRow *row) {
    const Layout *layout = table->layout;
    if (reader->job.needs_labels && row->tag.size == 0)
        return fail_row(reader, "this row has no tag; add one");
    if (row->word.size == 0 || slice_is(row->word, "\n")) {
        problems_add(reader->job.problems, PROBLEM_BLANK_TOKEN, reader->path, table->rows.line_number);
        /* In tagging it stays, so that the output lines up. */
        row->kind = reader->job.needs_labels ? ROW_OTHER : ROW_TOKEN;
        return TAGLINE_OK;
    }
    if (layout->dialect.has_quoting && (slice_has(row->word, '\n') || slice_has(row->tag, '\n')))
        return fail_row(reader,
                        "a quote opens here and closes on another line; write the token \" as \"\"\"\"");
    if (layout->header_line && is_list(row->word))
        return fail_row(reader,
                        "this cell holds a list of tokens; write a token in each row, or save as JSON Lines");
    return TAGLINE_OK;
}

static Status parse_token(Reader *reader, Table *table, Slice line, ParsedRow *row) {
    const Layout *layout = table->layout;
    Cells *cells = &table->rows.cells;
    bool has_bare_tabs = layout->dialect.separator == '\t' && !layout->dialect.has_quoting;
    if (has_bare_tabs && cells_count(cells) == 1)
        TRY(resplit_at_spaces(table, line));
    TRY(find_boundaries(table, row));
    bool is_space = layout->dialect.separator == ' ' && cells_count(cells) == layout->width - 1 &&
                    line.data[0] == ' ' && tag_looks_like_span(cells_last(cells));
    if (!is_space && !has_right_width(reader, table))
        return fail_width(reader, table);

    row->word = is_space ? slice_of("") : cells_at(cells, layout->word);
    if (has_bare_tabs)
        row->word = cells_unquote(cells, row->word);
    TRY(buffer_status(&cells->unquoted));
    if (reader->job.needs_labels)
        row->tag = layout->is_tag_last ? unicode_trim(cells_last(cells))
                                       : columns_join(cells, &layout->labels, &table->rows.joined_tag);
    return check_token(reader, table, row);
}

static Status fail_step_width(const Reader *reader, const Table *table) {
    const Layout *layout = table->layout;
    const Cells *cells = &table->rows.cells;
    bool is_short = cells->written < layout->width;
    int count = is_short ? cells->written : cells_count(cells);
    return fail_at(reader->path, table->rows.line_number,
                   "this row has %d column%s where %s %d, so column %s is %s", count, count == 1 ? "" : "s",
                   layout->header_line ? "the header has" : "the others have", layout->width,
                   feature_columns_title(&layout->features, MIN(count, layout->width)).text,
                   is_short ? "missing; add what it lacks"
                            : "one too many; remove it, or put a cell that holds the separator in quotes");
}

static Status read_step_tag(Reader *reader, Table *table, ParsedRow *row) {
    const Layout *layout = table->layout;
    Slice parts[MOST_LABEL_COLUMNS];
    for (int i = 0; i < layout->labels.count; i++) {
        Slice cell = unicode_trim(cells_at(&table->rows.cells, layout->labels.at[i]));
        if (!cell.size || slice_is(cell, "NaN") || slice_is(cell, "nan") || slice_has(cell, '\n'))
            return fail_at(reader->path, table->rows.line_number, "column %s has no tag here; add one",
                           feature_columns_title(&layout->features, layout->labels.at[i]).text);
        parts[i] = figure_shorten_whole(cell, table->whole_tags[i]);
    }
    row->tag = tag_join(parts, layout->labels.count, &table->rows.joined_tag);
    return TAGLINE_OK;
}

/* A row with features. Its width is strict, since a lost cell would move all those after it. */
static Status parse_step(Reader *reader, Table *table, ParsedRow *row) {
    Layout *layout = table->layout;
    Cells *cells = &table->rows.cells;
    if (!layout->features.set)
        return fail_row(reader, "this row is too far from the top of the file; remove what stands above it");
    TRY(find_boundaries(table, row));
    if (cells->written < layout->width || cells_count(cells) > layout->width)
        return fail_step_width(reader, table);
    row->sequence = buffer_slice(&table->sequence);
    row->step = &table->rows.step;
    TRY(feature_cells_read(&layout->features, reader, cells, table->rows.line_number, &table->rows.step));
    row->word = cells_at(cells, layout->word);
    if (layout->dialect.separator == '\t' && !layout->dialect.has_quoting)
        row->word = cells_unquote(cells, row->word);
    TRY(buffer_status(&cells->unquoted));
    return reader->job.needs_labels ? read_step_tag(reader, table, row) : TAGLINE_OK;
}

static bool is_mark(const Table *table) {
    const Cells *cells = &table->rows.cells;
    return is_document_start(cells_at(cells, 0)) || is_document_start(cells_at(cells, table->layout->word));
}

static Status parse_line(Reader *reader, Slice line, ParsedRow *row) {
    Table *table = reader->state;
    const Layout *layout = table->layout;
    /* A header comes again where files were joined end to end. */
    if (layout->header_line && layout->width > 1 && slice_equal(line, buffer_slice(&layout->header))) {
        *row = (ParsedRow){.kind = ROW_HEADER, .starts_sentence = true};
        return TAGLINE_OK;
    }
    if (table->rows.line_number < layout->first_line && !is_document_start(line)) {
        row->kind = table->rows.line_number == layout->header_line ? ROW_HEADER
                    : without_padding(line).size                   ? ROW_OTHER
                                                                   : ROW_BLANK;
        if (row->kind == ROW_OTHER && line.data[0] != '#')
            problems_add(reader->job.problems, PROBLEM_TITLE, reader->path, table->rows.line_number);
        return TAGLINE_OK;
    }
    TRY(split_row(reader, table, line));
    if (cells_count(&table->rows.cells) == 0)
        row->kind = layout->sequence == NO_COLUMN || !layout->header_line ? ROW_BLANK : ROW_OTHER;
    else if (is_mark(table))
        *row = (ParsedRow){.kind = ROW_DOCUMENT_START, .starts_document = true};
    else if (is_comment(table))
        *row = rows_comment(table->rows.line);
    else if (table->has_features)
        return parse_step(reader, table, row);
    else
        return parse_token(reader, table, line, row);
    return TAGLINE_OK;
}

static Status start(Reader *reader, Table *table) {
    if (table->layout)
        return TAGLINE_OK;
    table->layout = &table->own_layout;
    table->rows.parse = parse_line;
    table->has_features = reader_wants_features(reader);
    return layout_find(reader, &table->rows.cells, table->layout);
}

static Status next(Reader *reader, Arena *arena, Document *document, bool *done) {
    Table *table = reader->state;
    TRY(start(reader, table));
    document->separator = table->layout->dialect.separator;
    TRY(rows_next(reader, arena, document, done));
    return *done ? feature_cells_finish(&table->layout->features, reader) : TAGLINE_OK;
}

static void close_table(void *state) {
    Table *table = state;
    rows_close(&table->rows);
    layout_free(&table->own_layout);
    buffer_free(&table->long_row);
    buffer_free(&table->sequence);
    buffer_free(&table->document);
}

/* Pieces */

static Status prepare(Reader *whole, bool *is_ready) {
    Table *table = whole->state;
    TRY(start(whole, table));
    const Layout *layout = table->layout;
    *is_ready = rows_are_ready_to_cut(&table->rows) && !table->sequence.size &&
                layout->document == NO_COLUMN && layout->counter == NO_COLUMN;
    return TAGLINE_OK;
}

static Status find_cut(Reader *whole, Slice lines, size_t from, size_t *cut) {
    return table_find_cut(whole, ((Table *)whole->state)->layout, lines, from, cut);
}

static void share(void *whole_state, void *piece_state) {
    const Table *whole = whole_state;
    *(Table *)piece_state =
        (Table){.rows.parse = parse_line, .layout = whole->layout, .has_features = whole->has_features};
}

static const Cutter CUTTER = {0, prepare, find_cut, share};

const FormatReader TABLE_READER = {sizeof(Table), next, close_table, &CUTTER};
