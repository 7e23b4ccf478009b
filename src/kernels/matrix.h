/* A view of rows of floats. Only kernels touch the numbers. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/team.h"

typedef struct {
    float *data;
    int rows, columns;
    int stride; /* floats from one row to the next */
} Matrix;

/* In a list of row numbers, a place that has none. */
enum { NO_ROW = -1 };

/* Floats in a cache line, and in the widest vector. */
enum { LINE_FLOATS = 16 };

static inline int round_up(int count, int multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

/* Uninitialised, with each row padded to whole cache lines. Without memory, the arena is marked as failed. */
static inline Matrix matrix_new(Arena *arena, int rows, int columns) {
    int stride = round_up(columns, LINE_FLOATS);
    float *data =
        arena_allocate(arena, (size_t)rows * (size_t)stride, sizeof(float), LINE_FLOATS * sizeof(float));
    return (Matrix){data, rows, columns, stride};
}

static inline float *matrix_row(Matrix m, int row) {
    return m.data + (ptrdiff_t)row * m.stride;
}

static inline Matrix matrix_rows(Matrix m, int first, int count) {
    return (Matrix){m.data ? matrix_row(m, first) : nullptr, count, m.columns, m.stride};
}

static inline Matrix matrix_columns(Matrix m, int first, int count) {
    return (Matrix){m.data ? m.data + first : nullptr, m.rows, count, m.stride};
}

/* A matrix with its padding counted as columns. */
static inline Matrix matrix_padded(Matrix m) {
    return matrix_columns(m, 0, m.stride);
}
