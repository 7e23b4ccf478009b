/* The columns of a table or of CoNLL-U that hold features: which they are, and what a row has in them. */
#pragma once

#include "text/readers/draft.h"
#include "text/readers/feature_list.h"
#include "text/readers/figures.h"

typedef struct {
    int at;
    int32_t id; /* among the FeatureSet's names */

    /* Only the top of the file showed that it holds symbols, so the rest has to bear that out. */
    bool is_watched;
    ColumnSurvey survey;
    size_t odd_line; /* of its first cell that is no number */
} SymbolColumn;

/* Zeroed ones stand for no features. */
typedef struct {
    const FeatureSet *set;
    const Cells *header; /* may have no cells; lasts only while the columns are chosen */
    bool has_header;
    StringTable names; /* of all the file's columns: as in the header but distinct, or else their numbers */
    Buffer choices;    /* Choice[] */
    Buffer numbers;    /* int[number_count]: the column of each */
    int last_number;   /* the greatest of those */
    Buffer symbols;    /* SymbolColumn[] */
    _Atomic char mark; /* the file's decimal mark, once that is known; the readers of its pieces share it */
    bool prefers_comma;
} FeatureColumns;

/* Names the file's columns, and makes the choices: by --features, else by what the model remembers. */
Status feature_columns_choose(FeatureColumns *features, const Reader *reader, const Cells *header, int width);

/* Where the model's column `id` is in this file, or NO_COLUMN. */
int feature_columns_locate(const FeatureColumns *features, int32_t id);

bool feature_columns_have(const FeatureColumns *features, int column);

/* Fails if `column`, which holds "the tags" or such, is among the features. */
Status feature_columns_refuse_leak(const FeatureColumns *features, const Reader *reader, int column,
                                   const char *content, const char *option);

/* Gives each choice its place in a step, and teaches a corpus its features.
 * surveys: [choices] of the first rows; null if all are symbols */
Status feature_columns_settle(FeatureColumns *features, const Reader *reader, const ColumnSurvey *surveys);

/* Then teaches it the role of another column, unless that is NO_COLUMN. Roles come in their order. */
Status feature_columns_remember(const FeatureColumns *features, const Reader *reader, int column,
                                ColumnRole role);

/* "5 (speed)", or "5" where there is no header. */
typedef struct {
    char text[80];
} ColumnTitle;
ColumnTitle feature_columns_title(const FeatureColumns *features, int column);

void feature_columns_free(FeatureColumns *features);

/* In feature_cells.c */

Status feature_cells_read(FeatureColumns *features, const Reader *reader, const Cells *cells, size_t line,
                          Step *step);

/* At the end of the file: fails if a column that was taken for symbols has turned out to hold numbers. */
Status feature_cells_finish(const FeatureColumns *features, const Reader *reader);
