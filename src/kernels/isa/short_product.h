/* Matrix products in 16-bit integers, for training. One instruction multiplies twice as many as it would
 * floats.
 *
 * Within a block of the depth, each row of a and each column of b is scaled to the length 32766. By the
 * Cauchy-Schwarz inequality no sum then leaves 32 bits, and a typical number keeps 11 bits, as in a half
 * float. Numbers k and k + half of the block share a 32-bit pair, which is kept where a float would be. */
#pragma once

#include "kernels/isa/product.h"

static_assert(SHORT_ROOM >= SHORT_ROWS * (1 + SHORT_DEPTH / 2) + PANEL * SHORT_DEPTH,
              "the room is too small");

INLINE int half_of_depth(int depth) {
    return (depth + 1) / 2;
}

/* What one step is worth. The floor stands above all numbers whose squares underflow. */
INLINE Vec step_for(Vec squares) {
    return root(squares + 1e-30f) * (1 / 32766.0f);
}

INLINE Vec pair_up(Vec low, Vec high, Vec inverse) {
    Bits lows = (Bits)mul_add(low, inverse, splat(ROUNDER)),
         highs = (Bits)mul_add(high, inverse, splat(ROUNDER));
    return (Vec)((lows & 0xFFFF) | highs << 16);
}

/* pairs: [m.rows, half], padded;  steps: [m.rows] */
static void shorten_rows(Matrix m, Matrix pairs, float *steps) {
    int half = half_of_depth(m.columns);
    for (int r = 0; r < m.rows; r++) {
        const float *row = matrix_row(m, r);
        Vec lows = {}, highs = {};
        FOR_VECTORS (at, n, half) {
            Vec low = load_n(row + at, n), high = load_n(row + half + at, m.columns - half - at);
            lows = mul_add(low, low, lows);
            highs = mul_add(high, high, highs);
        }
        steps[r] = lanes_sum(lows + highs);
    }
    FOR_VECTORS (at, n, m.rows)
        store_n(steps + at, step_for(load_n(steps + at, n)), n);
    for (int r = 0; r < m.rows; r++) {
        const float *row = matrix_row(m, r);
        Vec inverse = splat(1 / steps[r]);
        FOR_VECTORS (at, n, half)
            store(matrix_row(pairs, r) + at,
                  pair_up(load_n(row + at, n), load_n(row + half + at, m.columns - half - at), inverse));
    }
}

/* pairs: [half, PANEL];  steps: [PANEL];  `columns` is m's, up to PANEL */
INLINE void shorten_panel(int columns, Matrix m, Matrix pairs, float *steps) {
    int half = half_of_depth(m.rows), whole = m.rows - half;
    Vec lows[TILE_VECTORS] = {}, highs[TILE_VECTORS] = {}, inverse[TILE_VECTORS];
#define HIGH(k, v)                                                                                           \
    ((k) < whole ? load_n(matrix_row(m, half + (k)) + (v) * LANES, lanes_within(columns, v)) : splat(0))
#define LOW(k, v) load_n(matrix_row(m, k) + (v) * LANES, lanes_within(columns, v))
    for (int k = 0; k < half; k++)
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) {
            lows[v] = mul_add(LOW(k, v), LOW(k, v), lows[v]);
            highs[v] = mul_add(HIGH(k, v), HIGH(k, v), highs[v]);
        }
    UNROLLED for (int v = 0; v < TILE_VECTORS; v++) {
        Vec step = step_for(lows[v] + highs[v]);
        store(steps + v * LANES, step);
        inverse[v] = 1 / step;
    }
    for (int k = 0; k < half; k++)
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
            store(matrix_row(pairs, k) + v * LANES, pair_up(LOW(k, v), HIGH(k, v), inverse[v]));
#undef HIGH
#undef LOW
}

/* pairs: [half, m.columns], and steps: [m.columns], both padded to whole panels */
static void shorten_columns(Matrix m, Matrix pairs, float *steps) {
    for (int at = 0; at < m.columns; at += PANEL) {
        Matrix from = matrix_columns(m, at, m.columns - at), to = matrix_columns(pairs, at, PANEL);
        if (from.columns >= PANEL)
            shorten_panel(PANEL, from, to, steps + at);
        else
            shorten_panel(from.columns, from, to, steps + at);
    }
}

/* A block of a panel is a row of steps and then the pairs. It takes no more room than its floats would. */
static void pack_short_block(Matrix b, bool transpose, float *block, float *room) {
    int half = half_of_depth(transpose ? b.columns : b.rows);
    if (!transpose) {
        shorten_columns(b, (Matrix){block + PANEL, half, PANEL, PANEL}, block);
        return;
    }
    Matrix pairs = {.rows = b.rows, .columns = half, .stride = SHORT_DEPTH / 2};
    pairs.data = room;
    memset(block, 0, PANEL * sizeof *block);
    shorten_rows(b, pairs, block);
    pack_transposed(pairs, block + PANEL);
}

static void pack_shorts(Matrix b, bool transpose, float *panels, float *room) {
    int total_depth = transpose ? b.columns : b.rows, columns = transpose ? b.rows : b.columns;
    for (int column = 0; column < columns; column += PANEL)
        for (int k = 0, depth; k < total_depth; k += depth) {
            depth = even_piece(total_depth - k, SHORT_DEPTH);
            pack_short_block(panel_source(b, transpose, k, depth, column), transpose,
                             panels + (ptrdiff_t)column * total_depth + k * PANEL, room);
        }
}

typedef struct {
    Strided pairs;
    const float *steps; /* by row */
    int half;
} ShortRows;

INLINE void short_tile(int rows, int row, int columns, ShortRows a, const float *block, Matrix start,
                       Matrix c) {
    Ints sums[TILE_ROWS][TILE_VECTORS] = {};
    const float *left = a.pairs.data + row * a.pairs.row_step, *right = block + PANEL;
    UNROLLED for (int r = 0; r < rows; r++) __builtin_prefetch(matrix_row(c, row + r), 1);
    _Pragma("GCC unroll 2") for (int k = 0; k < a.half; k++, left += a.pairs.depth_step, right += PANEL) {
        UNROLLED for (int r = 0; r < rows; r++) {
            Ints pair = splat_bytes((const uint8_t *)(left + r * a.pairs.row_step));
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] =
                pairs_add(sums[r][v], pair, (Ints)load(right + v * LANES));
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) {
            int at = v * LANES, n = lanes_within(columns, v);
            Vec sum = __builtin_convertvector(sums[r][v], Vec), step = load(block + at) * a.steps[row + r];
            store_n(matrix_row(c, row + r) + at,
                    mul_add(sum, step, load_n(matrix_row(start, row + r) + at, n)), n);
        }
    }
}

/* `columns` is c's. For a whole panel it is a constant, which drops the tests for edges. */
INLINE void short_tiles(int columns, ShortRows a, const float *block, Matrix start, Matrix c, Matrix next) {
    for (int row = 0, rows, fetched = 0; row < c.rows; row += rows) {
        fetch_some(next, c.rows, &fetched);
        rows = even_piece(c.rows - row, TILE_ROWS);
        WITH_CONSTANT_ROWS(rows, short_tile, row, columns, a, block, start, c);
    }
}

/* Rows row .. row + rows of op(a), from k to k + depth. */
static ShortRows shorten_left(Matrix a, bool transpose, int row, int rows, int k, int depth, float *room) {
    int half = half_of_depth(depth);
    float *steps = room, *pairs = room + SHORT_ROWS;
    if (transpose) {
        int stride = round_up(rows, PANEL);
        shorten_columns(matrix_columns(matrix_rows(a, k, depth), row, rows),
                        (Matrix){pairs, half, rows, stride}, steps);
        return (ShortRows){{pairs, 1, stride}, steps, half};
    }
    int stride = round_up(half, LANES);
    shorten_rows(matrix_columns(matrix_rows(a, row, rows), k, depth), (Matrix){pairs, rows, half, stride},
                 steps);
    return (ShortRows){{pairs, stride, 1}, steps, half};
}

static void multiply_shorts(Matrix a, Matrix b, const float *packed, Matrix c, Product how, float *room) {
    alignas(64) float scratch[(1 + SHORT_DEPTH / 2) * PANEL];
    int total_depth = how.transpose_a ? a.rows : a.columns;
    for (int k = 0, depth; k < total_depth; k += depth, how.accumulate = true) {
        depth = even_piece(total_depth - k, SHORT_DEPTH);
        for (int row = 0, rows; row < c.rows; row += rows) {
            rows = even_piece(c.rows - row, SHORT_ROWS);
            ShortRows left =
                shorten_left(a, how.transpose_a, row, rows, k, depth, room + PANEL * SHORT_DEPTH);
            for (int column = 0; column < c.columns; column += PANEL) {
                Matrix part =
                    matrix_columns(matrix_rows(c, row, rows), column, MIN(PANEL, c.columns - column));
                Matrix next = {};
                if (!packed) {
                    pack_short_block(panel_source(b, how.transpose_b, k, depth, column), how.transpose_b,
                                     scratch, room);
                    next = panel_source(b, how.transpose_b, k, depth, column + PANEL);
                }
                const float *block = packed ? packed + (ptrdiff_t)column * total_depth + k * PANEL : scratch;
                if (part.columns == PANEL)
                    short_tiles(PANEL, left, block, start_of(part, how, column), part, next);
                else
                    short_tiles(part.columns, left, block, start_of(part, how, column), part, next);
            }
        }
    }
}
