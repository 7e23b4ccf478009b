/* Moving, adding and masking rows. */
#pragma once

#include <math.h>

#include "base/random.h"
#include "kernels/isa/vector.h"
#include "kernels/kernels.h"

INLINE void row_add(const float *from, float scale, float *to, int count) {
    FOR_VECTORS (at, n, count)
        store_n(to + at, mul_add(load_n(from + at, n), splat(scale), load_n(to + at, n)), n);
}

INLINE void row_copy(const float *from, float *to, int count) {
    FOR_VECTORS (at, n, count)
        store_n(to + at, load_n(from + at, n), n);
}

INLINE void row_fill(float *row, float value, int count) {
    FOR_VECTORS (at, n, count)
        store_n(row + at, splat(value), n);
}

INLINE float row_max(const float *row, int count) {
    Vec peaks = splat(row[0]);
    FOR_VECTORS (at, n, count)
        peaks = larger(peaks, choose(lane_numbers() < n, load_n(row + at, n), peaks));
    return lanes_max(peaks);
}

static void fill(Matrix x, float value) {
    for (int r = 0; r < x.rows; r++)
        row_fill(matrix_row(x, r), value, x.columns);
}

static void copy(Matrix from, Matrix to) {
    for (int r = 0; r < to.rows; r++)
        row_copy(matrix_row(from, r), matrix_row(to, r), to.columns);
}

static void add(Matrix from, float scale, Matrix to) {
    for (int r = 0; r < to.rows; r++)
        row_add(matrix_row(from, r), scale, matrix_row(to, r), to.columns);
}

static void sum_rows(Matrix x, float *sum) {
    row_fill(sum, 0, x.columns);
    add(x, 1, (Matrix){sum, x.rows, x.columns, 0});
}

static void gather_add(Matrix table, const int32_t *rows, int per_row, Matrix x) {
    for (int r = 0; r < x.rows; r++)
        for (int i = r * per_row; i < (r + 1) * per_row; i++)
            if (rows[i] != NO_ROW)
                row_add(matrix_row(table, rows[i]), 1, matrix_row(x, r), x.columns);
}

static void gather_add_bytes(const int8_t *table, const float *scales, const int32_t *rows, Matrix x) {
    for (int r = 0; r < x.rows; r++) {
        if (rows[r] == NO_ROW)
            continue;
        const int8_t *restrict bytes = table + (ptrdiff_t)rows[r] * x.columns;
        float *restrict out = matrix_row(x, r), scale = scales[rows[r]];
        for (int at = 0; at < x.columns; at++)
            out[at] += scale * (float)bytes[at];
    }
}

static void scatter(Matrix x, const int32_t *rows, Matrix table) {
    for (int r = 0; r < x.rows; r++)
        if (rows[r] != NO_ROW)
            row_copy(matrix_row(x, r), matrix_row(table, rows[r]), x.columns);
}

static void scatter_add(Matrix x, const int32_t *rows, int per_row, Matrix table) {
    for (int r = 0; r < x.rows; r++)
        for (int i = r * per_row; i < (r + 1) * per_row; i++)
            if (rows[i] != NO_ROW)
                row_add(matrix_row(x, r), 1, matrix_row(table, rows[i]), x.columns);
}

/* Halves are subtracted, since the difference of two large floats may not be one. */
static void standardise(const float *const *x, Matrix statistics, Matrix y) {
    for (int r = 0; r < y.rows; r++) {
        FOR_VECTORS (at, n, y.columns) {
            Vec half = load_n(x[r] + at, n) * 0.5f - load_n(matrix_row(statistics, 0) + at, n) * 0.5f;
            Vec z = half * load_n(matrix_row(statistics, 1) + at, n) * 2;
            store_n(matrix_row(y, r) + at,
                    smaller(splat(MOST_DEVIATIONS), larger(splat(-MOST_DEVIATIONS), z)), n);
        }
    }
}

static void push(Matrix direction, float distance, Matrix x) {
    for (int r = 0; r < x.rows; r++) {
        const float *way = matrix_row(direction, r);
        Vec squares = {};
        FOR_VECTORS (at, n, x.columns)
            squares = mul_add(load_n(way + at, n), load_n(way + at, n), squares);
        float size = sqrtf(lanes_sum(squares) / (float)x.columns + 1e-30f);
        row_add(way, distance / size, matrix_row(x, r), x.columns);
    }
}

/* MurmurHash3's finaliser, in each lane. */
INLINE Bits scramble(Bits bits) {
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
    return bits ^ (bits >> 16);
}

static void dropout(Matrix x, Matrix y, float rate, uint64_t key, int first_row) {
    int32_t threshold = (int32_t)(rate * 0x1p24f);
    float scale = 1 / (1 - rate);
    for (int r = 0; r < y.rows; r++) {
        Bits counters = (Bits)lane_numbers() + (uint32_t)random_at(key, (uint64_t)first_row + (uint64_t)r);
        FOR_VECTORS (at, n, y.columns) {
            Ints kept = (Ints)(scramble(counters + (uint32_t)at) >> 8) >= threshold;
            store_n(matrix_row(y, r) + at, (Vec)(kept & (Ints)(load_n(matrix_row(x, r) + at, n) * scale)), n);
        }
    }
}
