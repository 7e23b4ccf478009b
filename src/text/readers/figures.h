/* The numbers in a table's cells, and how to tell a column of them from a column of symbols. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* Whether all of `text` is a decimal number that a float can hold. `mark` becomes its '.' or ',', or 0. */
bool figure_parse(Slice text, float *number, char *mark);

enum { NUMBER_ROOM = 24 };

/* For a tag or a symbol: pandas writes 3 as 3.0, and NumPy as 3.000e+00. Those become "3", in `room`.
 * Any other text is returned as it is. */
Slice figure_shorten_whole(Slice text, char room[NUMBER_ROOM]);

/* A short cut for the usual cells of a row, such as -12.345 where `mark` is '.'. It parses cells[columns[i]]
 * into numbers[i] until one needs figure_parse(), and gives their count. All lie in memory from `row` on. */
size_t figures_parse_plain(const Slice *cells, const int *columns, size_t count, const char *row, char mark,
                           float *numbers);

/* Whether the mark of a number could as well stand between thousands, as in 1,234. */
bool figure_is_ambiguous(Slice text);

typedef enum {
    CELL_MISSING, /* empty, NA, NaN, inf, #DIV/0! and the like */
    CELL_FIGURE,  /* a number, or meant as one: 12%, 1.5kg, 1 234,5 */
    CELL_WORD,
} CellKind;

CellKind cell_kind(Slice text);

/* What a column has held. A zeroed survey has seen nothing. */
typedef struct {
    size_t figures, words;
    uint64_t first_word; /* its hash */
    bool has_other_words, has_fractions;
} ColumnSurvey;

CellKind column_survey_add(ColumnSurvey *survey, Slice cell);

/* Missing values have no say, so that they cannot turn numbers into symbols. */
bool column_survey_finds_numbers(const ColumnSurvey *survey);
