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
    RUN = 32,                  /* of the depth; each of a lane's two sums sees half of it */
    RUN_TOTAL = 258 - RUN / 4, /* less what rounding may add */
    ZERO_BYTE = 64,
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
    int depth = round_up(b.rows, 4);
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
        store(panels.offsets + column, total * (float)ZERO_BYTE);
    }
}

/* Writes whole vectors of bytes, and returns the row's scale. */
INLINE float quantise_row(const float *row, int count, uint8_t *bytes) {
    Vec peaks = splat(1e-20f);
    FOR_VECTORS (at, n, count)
        peaks = larger(peaks, magnitude(load_n(row + at, n)));
    float scale = lanes_max(peaks) / (ZERO_BYTE - 1);
    Vec inverse = splat(1 / scale);
    FOR_VECTORS (at, n, count)
        store_bytes(bytes + at, (Ints)mul_add(load_n(row + at, n), inverse, splat(ROUNDER + ZERO_BYTE)));
    return scale;
}

typedef struct {
    const uint8_t *bytes;
    const float *scales;
    int depth, stride;
} ByteRows;

INLINE void byte_tile(int rows, int row, ByteRows a, Panels b, Matrix start, Matrix c) {
    Ints totals[TILE_ROWS][TILE_VECTORS] = {0};
    const uint8_t *left = a.bytes + row * a.stride;
    const int8_t *right = b.bytes;
#ifdef ISA_DOT
    const int run_depth = a.depth;
#else
    const int run_depth = RUN;
#endif
    for (int run = 0; run < a.depth; run += run_depth) {
        Ints sums[TILE_ROWS][TILE_VECTORS] = {0};
        for (int k = run; k < MIN(run + run_depth, a.depth); k += 4, left += 4, right += 4 * PANEL) {
            UNROLLED for (int r = 0; r < rows; r++) {
                int32_t quad;
                memcpy(&quad, left + r * a.stride, sizeof quad);
                UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] =
                    dots_add(sums[r][v], quad + (Ints){0}, (Ints)load(right + 4 * v * LANES));
            }
        }
        UNROLLED for (int r = 0; r < rows; r++) {
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++) totals[r][v] += dots_widen(sums[r][v]);
        }
    }
    UNROLLED for (int v = 0; v < TILE_VECTORS; v++) {
        int at = v * LANES, n = lanes_within(c.columns, v);
        UNROLLED for (int r = 0; r < rows; r++) {
            Vec sum = __builtin_convertvector(totals[r][v], Vec) - load(b.offsets + at);
            Vec scale = load(b.scales + at) * a.scales[row + r];
            store_n(matrix_row(c, row + r) + at,
                    mul_add(sum, scale, load_n(matrix_row(start, row + r) + at, n)), n);
        }
    }
}

static void multiply_bytes(Matrix a, Panels b, Matrix c, Product how) {
    _Alignas(64) uint8_t bytes[MOST_BYTE_DEPTH];
    float scales[BLOCK_ROWS];
    ByteRows left = {bytes, scales, round_up(a.columns, 4), round_up(a.columns, LANES)};
    for (int first = 0, count; first < c.rows; first += count) {
        count = even_piece(c.rows - first, MIN(BLOCK_ROWS, MOST_BYTE_DEPTH / left.stride));
        for (int row = 0; row < count; row++)
            scales[row] = quantise_row(matrix_row(a, first + row), a.columns, bytes + row * left.stride);
        for (int column = 0; column < c.columns; column += PANEL) {
            Matrix block =
                matrix_columns(matrix_rows(c, first, count), column, MIN(PANEL, c.columns - column));
            Matrix start = start_of(block, how, column);
            Panels panel = {NULL, b.bytes + (ptrdiff_t)column * left.depth, b.scales + column,
                            b.offsets + column};
            for (int row = 0, rows; row < count; row += rows) {
                rows = even_piece(count - row, TILE_ROWS);
                WITH_CONSTANT_ROWS(rows, byte_tile, row, left, panel, start, block);
            }
        }
    }
}
