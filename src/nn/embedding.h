/* y[r] = dropout(the sum of some rows of a trained table, and perhaps a row of a fixed one) */
#pragma once

#include "nn/dropout.h"
#include "nn/parameters.h"

/* Row i is scales[i] * values[i]. */
typedef struct {
    const int8_t *values;
    const float *scales;
} FixedTable;

typedef struct {
    Parameter *table;
    const int32_t *rows; /* [y.rows, per_row], with NO_ROW for none */
    int per_row;
    FixedTable fixed;
    const int32_t *fixed_rows; /* [y.rows], or null without a fixed table */
    Dropout dropout;
    Matrix y;
    bool adds; /* to what is in y already */
} Lookup;

/* Its rows start with the expected length `norm`. */
Parameter *embedding_define(Parameters *table, const char *name, int rows, int width, float norm);

void embedding_forward(const Compute *on, const Lookup *lookup);

/* Adds to the gradient's rows, which the optimiser leaves as zeros. Overwrites dy. */
void embedding_backward(const Compute *on, const Lookup *lookup, Matrix dy);
