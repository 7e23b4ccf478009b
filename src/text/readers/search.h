/* The search of a sample for its layout. header.c finds the rows, and layout.c or feature_layout.c the
 * columns. */
#pragma once

#include "text/readers/layout.h"
#include "text/readers/sample.h"

typedef struct {
    const Reader *reader;
    Sample sample;
    size_t first; /* the first line of the sample that is data */
    Cells *cells, header;
    Layout *layout;
} Search;

/* Into `cells`. */
static inline Status split_line(Search *search, size_t index) {
    return cells_split(search->cells, search->layout->dialect, sample_at(&search->sample, index)->text);
}

/* Finds the title and the header, and measures the rows below them. The width stays 0 if there are none. */
Status search_for_rows(Search *search);

/* Chooses all the columns of a table with features. */
Status search_for_features(Search *search);
