/* Matrix products in bytes. Each row of a is scaled to -63 .. 63 and stored with 64 added; each column of b
 * has a scale too. Every instruction set gets the same integer sums.
 *
 * Without a dot instruction, a lane sums pairs of products in 16 bits, and widens only once a RUN, which
 * nearly halves the multiplications. That is exact, because a column's scale also keeps the positive weights,
 * and the negative ones, of each 16-bit sum to a total of 258: 258 * 127 < 2^15. */
#pragma once

#include <float.h>

#include "kernels/isa/product.h"

enum {
    RUN = BYTE_RUN,            /* of the depth; each of a lane's two sums sees half of it */
    RUN_TOTAL = 258 - RUN / 4, /* less what rounding may add */
    ZERO_BYTE = 64,
    BLOCK_BYTES = 16 << 10, /* of a, which stay in the first-level cache */
#ifdef ISA_DOT
    BYTE_TILE_ROWS = TILE_ROWS,
#else
    BYTE_TILE_ROWS = TILE_ROWS / 2, /* so that the 16-bit sums and their totals all stay in registers */
#endif
};

/* The scales of the `n` columns of b from `column`. */
static Vec column_scales(Matrix b, int column, int n) {
    Vec scale = splat(FLT_MIN), zero = {0};
    for (int run = 0; run < b.rows; run += RUN) {
        Vec above[2] = {zero, zero}, below[2] = {zero, zero};
        for (int k = run; k < MIN(run + RUN, b.rows); k++) {
            Vec weight = load_n(matrix_row(b, k) + column, n);
            above[k / 2 % 2] += larger(weight, zero);
            below[k / 2 % 2] += larger(-weight, zero);
            scale = larger(scale, magnitude(weight) / 127);
        }
        scale =
            larger(scale, larger(larger(above[0], above[1]), larger(below[0], below[1])) / (float)RUN_TOTAL);
    }
    return scale;
}

static void pack_bytes(Matrix b, Panels panels) {
    int depth = round_up(b.rows, RUN);
    for (int column = 0; column < round_up(b.columns, PANEL); column += LANES) {
        int n = lanes_within(b.columns - column, 0);
        int8_t *out = panels.bytes + (ptrdiff_t)(column - column % PANEL) * depth + column % PANEL * 4;
        Vec scale = column_scales(b, MIN(column, b.columns), n), total = {0};
        for (int k = 0; k < depth; k += 4) {
            Bits quad = {0};
            for (int i = 0; i < 4 && k + i < b.rows && n; i++) {
                Vec rounded = load_n(matrix_row(b, k + i) + column, n) / scale + ROUNDER;
                total += rounded - ROUNDER;
                quad |= ((Bits)rounded & 0xFF)
                        << (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 8 * i : 24 - 8 * i);
            }
            store(out + k * PANEL, (Vec)quad);
        }
        store(panels.scales + column, scale);
        store(panels.offsets + column, (Vec) __builtin_convertvector(total * -(float)ZERO_BYTE, Ints));
    }
}

typedef struct {
    uint8_t *bytes; /* [depth / RUN, rows, RUN]; past the columns they meet zero weights */
    float *scales;
    int rows, columns, depth;
} ByteRows;

static void quantise(Matrix a, ByteRows out) {
    for (int r = 0; r < a.rows; r++) {
        const float *row = matrix_row(a, r);
        Vec even = splat(1e-20f), odd = even;
        int at = 0;
        for (; at + 2 * LANES <= a.columns; at += 2 * LANES) {
            even = larger(even, magnitude(load(row + at)));
            odd = larger(odd, magnitude(load(row + at + LANES)));
        }
        for (; at < a.columns; at += LANES)
            even = larger(even, magnitude(load_n(row + at, a.columns - at)));
        out.scales[r] = lanes_max(larger(even, odd)) * (1.0f / (ZERO_BYTE - 1));
    }
    for (int r = 0; r < a.rows; r++) {
        Vec inverse = splat(1 / out.scales[r]), shift = splat(ROUNDER + ZERO_BYTE);
        const float *row = matrix_row(a, r);
        for (int run = 0; run < out.depth; run += RUN) {
            uint8_t *bytes = out.bytes + run * out.rows + r * RUN;
            UNROLLED for (int v = 0; v < RUN / LANES; v++) {
                Vec x = run + RUN <= a.columns
                            ? load(row + run + v * LANES)
                            : load_n(row + run + v * LANES, lanes_within(a.columns - run, v));
                store_bytes(bytes + v * LANES, (Ints)mul_add(x, inverse, shift));
            }
        }
    }
}

typedef Ints TileSums[TILE_ROWS][TILE_VECTORS];

/* Adds the products of four bytes of the depth. */
INLINE void add_quads(int rows, const uint8_t *left, const int8_t *right, TileSums sums) {
    Ints weights[TILE_VECTORS];
    UNROLLED for (int v = 0; v < TILE_VECTORS; v++) weights[v] = (Ints)load(right + 4 * v * LANES);
    UNROLLED for (int r = 0; r < rows; r++) {
        Ints quad = splat_bytes(left + r * RUN);
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] =
            in_register(dots_add(sums[r][v], quad, weights[v]));
    }
}

/* Adds the products of `depth` bytes, at most a RUN. */
INLINE void byte_run(int rows, int depth, const uint8_t *left, const int8_t *right, TileSums totals) {
#ifdef ISA_DOT
    Ints(*sums)[TILE_VECTORS] = totals;
#else
    TileSums sums = {0};
#endif
    if (depth == RUN) {
        UNROLLED for (int k = 0; k < RUN; k += 4) add_quads(rows, left + k, right + k * PANEL, sums);
    } else {
        for (int k = 0; k < depth; k += 4)
            add_quads(rows, left + k, right + k * PANEL, sums);
    }
#ifndef ISA_DOT
    UNROLLED for (int r = 0; r < rows; r++) {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) totals[r][v] += dots_widen(sums[r][v]);
    }
#endif
}

/* c = start + a b, for the first `rows` rows of each. */
INLINE void byte_tile(int rows, ByteRows a, Panels b, Matrix start, Matrix c) {
    TileSums totals;
    UNROLLED for (int r = 0; r < rows; r++) {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) totals[r][v] = (Ints)load(b.offsets + v * LANES);
    }
    int rest = a.columns;
    for (; rest >= RUN; rest -= RUN, a.bytes += a.rows * RUN, b.bytes += RUN * PANEL)
        byte_run(rows, RUN, a.bytes, b.bytes, totals);
    if (rest)
        byte_run(rows, rest, a.bytes, b.bytes, totals);
    UNROLLED for (int r = 0; r < rows; r++) {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) {
            int at = v * LANES, n = lanes_within(c.columns, v);
            Vec sum = __builtin_convertvector(totals[r][v], Vec);
            Vec scale = load(b.scales + at) * a.scales[r];
            store_n(matrix_row(c, r) + at, mul_add(sum, scale, load_n(matrix_row(start, r) + at, n)), n);
        }
    }
}

/* One panel. If it is whole, c.columns is a constant, which drops the tests for edges. */
INLINE void byte_tiles(ByteRows a, Panels b, Matrix start, Matrix c) {
    for (; c.rows >= BYTE_TILE_ROWS; c.rows -= BYTE_TILE_ROWS) {
        byte_tile(BYTE_TILE_ROWS, a, b, start, c);
        a.bytes += BYTE_TILE_ROWS * RUN;
        a.scales += BYTE_TILE_ROWS;
        start.data = matrix_row(start, BYTE_TILE_ROWS);
        c.data = matrix_row(c, BYTE_TILE_ROWS);
    }
    if (c.rows > 0 && c.rows < BYTE_TILE_ROWS)
        WITH_CONSTANT_ROWS(c.rows, byte_tile, a, b, start, c);
}

static void multiply_bytes(Matrix a, Panels b, Matrix c, Product how) {
    _Alignas(64) uint8_t bytes[MOST_BYTE_DEPTH];
    float scales[BLOCK_ROWS];
    ByteRows left = {bytes, scales, .columns = a.columns, .depth = round_up(a.columns, RUN)};
    for (int first = 0, count; first < c.rows; first += count) {
        left.rows = count = even_piece(c.rows - first, MIN(BLOCK_ROWS, MAX(1, BLOCK_BYTES / left.depth)));
        quantise(matrix_rows(a, first, count), left);
        for (int column = 0; column < c.columns; column += PANEL) {
            Matrix block =
                matrix_columns(matrix_rows(c, first, count), column, MIN(PANEL, c.columns - column));
            Panels panel = {NULL, b.bytes + (ptrdiff_t)column * left.depth, b.scales + column,
                            b.offsets + column};
            if (block.columns == PANEL)
                byte_tiles(left, panel, start_of(block, how, column), matrix_columns(block, 0, PANEL));
            else
                byte_tiles(left, panel, start_of(block, how, column), block);
        }
    }
}
