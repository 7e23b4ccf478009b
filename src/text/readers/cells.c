#include "text/readers/cells.h"

static void add_cell(Cells *cells, Slice cell) {
    if (BUFFER_COUNT(&cells->slices, Slice) < MOST_COLUMNS)
        buffer_add(&cells->slices, &cell, sizeof cell);
}

static Status finish_row(Cells *cells) {
    cells->written = cells_count(cells);
    while (cells_count(cells) && cells_last(cells).size == 0)
        cells->slices.size -= sizeof(Slice);
    return buffer_status(&cells->slices);
}

static void split_at_spaces(Cells *cells, Slice line) {
    for (size_t at = 0; at < line.size; at++) {
        size_t start = at;
        while (at < line.size && !is_space_or_tab(line.data[at]))
            at++;
        if (at > start)
            add_cell(cells, slice_between(line, start, at));
    }
}

/* A bit for each byte of `word` that is `byte`: the highest of its eight. */
static uint64_t matches_in(uint64_t word, char byte) {
    const uint64_t ones = UINT64_MAX / 0xFF, low_bits = 0x7F * ones, others = word ^ (uint8_t)byte * ones;
    return ~(((others & low_bits) + low_bits) | others | low_bits);
}

/* Eight bytes at a time, since a row of features has hundreds of short cells. */
static void split_at(Cells *cells, char separator, Slice line) {
    size_t most = MIN(line.size + 1, MOST_COLUMNS), count = 0, start = 0;
    Slice *found = buffer_extend(&cells->slices, most * sizeof *found);
    if (!found)
        return;
    for (size_t at = 0; at < line.size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (line.size - at >= sizeof word)
            memcpy(&word, line.data + at, sizeof word);
        else
            memcpy(&word, line.data + at, line.size - at);
        for (uint64_t ends = matches_in(word, separator); ends && count + 1 < most; ends &= ends - 1) {
            size_t end = at + (size_t)__builtin_ctzll(ends) / 8;
            found[count++] = slice_between(line, start, end);
            start = end + 1;
        }
    }
    found[count++] = slice_between(line, start, line.size);
    cells->slices.size = count * sizeof *found;
    if (slice_has(line, ' ') || (separator != '\t' && slice_has(line, '\t')))
        for (size_t i = 0; i < count; i++)
            found[i] = without_padding(found[i]);
}

/* The bytes may still move, so a cell has only its size until the row ends. */
static void on_cell(void *bytes, size_t size, void *context) {
    Cells *cells = context;
    Slice cell = without_padding((Slice){bytes, size});
    buffer_add_slice(&cells->unquoted, cell);
    add_cell(cells, (Slice){nullptr, cell.size});
}

static void on_row_end(int, void *context) {
    ((Cells *)context)->is_open = false;
}

Status cells_continue(Cells *cells, Slice line) {
    cells->is_open = true;
    csv_set_blk_size(&cells->parser, cells->parser.entry_size + line.size + 64);
    if (line.size && csv_parse(&cells->parser, line.data, line.size, on_cell, on_row_end, cells) != line.size)
        return fail_memory();
    if (csv_parse(&cells->parser, "\n", 1, on_cell, on_row_end, cells) != 1)
        return fail_memory();
    TRY(buffer_status(&cells->unquoted));
    const char *at = buffer_slice(&cells->unquoted).data;
    for (int i = 0; i < cells_count(cells); i++) {
        Slice *cell = &BUFFER_ITEMS(&cells->slices, Slice)[i];
        cell->data = at;
        at += cell->size;
    }
    return finish_row(cells);
}

Status cells_split(Cells *cells, Dialect dialect, Slice line) {
    cells->slices.size = cells->unquoted.size = 0;
    if (cells->is_open)
        csv_fini(&cells->parser, nullptr, nullptr, nullptr);
    cells->is_open = false;
    if (dialect.has_quoting && (dialect.separator == ' ' || slice_has(line, '"'))) {
        if (!cells->parser.realloc_func)
            csv_init(&cells->parser, CSV_REPALL_NL);
        csv_set_delim(&cells->parser, (unsigned char)dialect.separator);
        return cells_continue(cells, line);
    }
    if (dialect.separator == ' ')
        split_at_spaces(cells, line);
    else
        split_at(cells, dialect.separator, line);
    return finish_row(cells);
}

int cells_filled(const Cells *cells) {
    int filled = 0;
    for (int i = 0; i < cells_count(cells); i++)
        filled += cells_at(cells, i).size > 0;
    return filled;
}

bool cells_take_new_value(const Cells *cells, int column, Buffer *latest) {
    Slice value = cells_at(cells, column);
    if (value.size == 0 || slice_equal(value, buffer_slice(latest)))
        return false;
    latest->size = 0;
    buffer_add_slice(latest, value);
    return true;
}

static bool is_figure_with_comma(Slice text) {
    for (size_t i = 0; i < text.size; i++)
        if (!strchr("0123456789,.", text.data[i]))
            return false;
    return slice_has(text, ',');
}

Slice cells_unquote(Cells *cells, Slice cell) {
    if (cell.size < 3 || cell.data[0] != '"' || cell.data[cell.size - 1] != '"')
        return cell;
    Slice inner = slice_between(cell, 1, cell.size - 1);
    if (!slice_has(inner, '"') && !is_figure_with_comma(inner))
        return cell;
    cells->unquoted.size = 0;
    for (size_t at = 0; at < inner.size; at++) {
        if (inner.data[at] == '"' && (++at == inner.size || inner.data[at] != '"'))
            return cell;
        buffer_add_char(&cells->unquoted, inner.data[at]);
    }
    return buffer_slice(&cells->unquoted);
}

void cells_free(Cells *cells) {
    buffer_free(&cells->slices);
    buffer_free(&cells->unquoted);
    csv_free(&cells->parser);
}
