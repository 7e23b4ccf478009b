/* Splits a row into its cells. */
#pragma once

#include <csv.h>
#include <stdint.h>

#include "base/buffer.h"

/* The cells of a row past this many are not kept. */
enum { MOST_COLUMNS = 1 << 16 };

typedef struct {
    char separator;   /* a space stands for any run of spaces and tabs, unless there are quotes */
    bool has_quoting; /* by the rules of CSV */
} Dialect;

/* Zeroed Cells are ready. Cells have no space at either end, and the empty ones that end a row are dropped.
 */
typedef struct {
    Buffer slices; /* Slice[] */
    Buffer unquoted;
    struct csv_parser parser;
    int written;  /* the cells of the row, with the empty ones at its end */
    bool is_open; /* the row goes on in the next line, inside quotes */
} Cells;

Status cells_split(Cells *cells, Dialect dialect, Slice line);

/* Adds the next line to a row that is open. */
Status cells_continue(Cells *cells, Slice line);

static inline int cells_count(const Cells *cells) {
    return cells->is_open ? 0 : (int)BUFFER_COUNT(&cells->slices, Slice);
}

/* Empty if the row has no such column. */
static inline Slice cells_at(const Cells *cells, int column) {
    bool exists = column >= 0 && column < cells_count(cells);
    return exists ? BUFFER_ITEMS(&cells->slices, const Slice)[column] : (Slice){"", 0};
}

static inline Slice cells_last(const Cells *cells) {
    return cells_at(cells, cells_count(cells) - 1);
}

/* The cells that are not empty. */
int cells_filled(const Cells *cells);

/* Whether a cell has a new value, which becomes the latest. An empty one goes on with the last. */
bool cells_take_new_value(const Cells *cells, int column, Buffer *latest);

/* Where a dialect has no quoting, undoes that which a spreadsheet still gives a quote or a comma: """" and
 * ",". The result may live in `cells`. */
Slice cells_unquote(Cells *cells, Slice cell);

void cells_free(Cells *cells);

static inline Slice without_padding(Slice text) {
    while (text.size && is_space_or_tab(text.data[0]))
        text = slice_between(text, 1, text.size);
    while (text.size && is_space_or_tab(text.data[text.size - 1]))
        text.size--;
    return text;
}
