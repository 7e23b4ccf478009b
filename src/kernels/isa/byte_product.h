/* Matrix products in bytes, a block of BYTE_DEPTH at a time. In a block, each row of a is scaled to within
 * -63 .. 63 and stored with 64 added, and each column of b has a scale too.
 *
 * Without a dot instruction, a lane keeps two 16-bit sums, each over half of the depth, and widens them only
 * at the end. That is exact, because the scales also keep each half's Euclidean length to LONGEST. Rounding
 * adds at most sqrt(BYTE_DEPTH / 2) / 2 to it, so by Cauchy-Schwarz a sum ends within 180.5^2 < 2^15. On the
 * way it may wrap around. */
#pragma once

#include "kernels/isa/product.h"

static constexpr int LONGEST = 174;
static constexpr int ZERO_BYTE = 64;
/* Of a, which stay in the first-level cache; a multiple of LANES, as BYTE_DEPTH is. */
static constexpr int BYTE_ROWS = 48;

/* The squares of numbers this small would be lost. */
static constexpr float SMALLEST_SCALE = 1e-18f;

/* From the largest magnitude, which becomes `limit`, and the larger half's sum of squares. */
INLINE Vec scale_for(Vec largest, float limit, Vec squares) {
    return larger(larger(largest * (1 / limit), root(squares) * (1.0f / LONGEST)), splat(SMALLEST_SCALE));
}

/* The scales of the `n` columns of b from `column`. */
static Vec column_scales(Matrix b, int column, int n) {
    Vec largest = {}, squares[2] = {};
    for (int k = 0; k < b.rows; k++) {
        Vec weight = load_n(matrix_row(b, k) + column, n);
        squares[k / 2 % 2] += weight * weight;
        largest = larger(largest, magnitude(weight));
    }
    return scale_for(largest, 127, larger(squares[0], squares[1]));
}

/* What takes the ZERO_BYTEs out of a lane's sums again, from the totals of its halves' weights. */
INLINE Ints starting_sums(const Vec totals[2]) {
    Ints first = __builtin_convertvector(totals[0], Ints) * -ZERO_BYTE,
         second = __builtin_convertvector(totals[1], Ints) * -ZERO_BYTE;
#ifdef ISA_DOT
    return first + second;
#else
    return (Ints)(((Bits)first & 0xFFFF) | (Bits)second << 16);
#endif
}

/* The part for `column` onwards of the block that starts at `k` and is `depth` deep. */
INLINE Panels panels_at(Panels b, int columns, int k, int depth, int column) {
    ptrdiff_t width = round_up(columns, PANEL), at = k / BYTE_DEPTH * width + column;
    return (Panels){.bytes = b.bytes + k * width + (ptrdiff_t)column * round_up(depth, 4),
                    .scales = b.scales + at,
                    .offsets = b.offsets + at};
}

/* One panel of one block. */
static void pack_byte_panel(Matrix b, Panels panel) {
    for (int v = 0; v < TILE_VECTORS; v++) {
        int column = MIN(v * LANES, b.columns), n = lanes_within(b.columns, v);
        Vec scale = column_scales(b, column, n), inverse = 1 / scale, totals[2] = {};
        for (int k = 0; k < b.rows; k += 4) {
            Bits quad = {};
            for (int i = 0; i < 4 && k + i < b.rows; i++) {
                Vec rounded = load_n(matrix_row(b, k + i) + column, n) * inverse + ROUNDER;
                totals[i / 2] += rounded - ROUNDER;
                quad |= ((Bits)rounded & 0xFF)
                        << (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 8 * i : 24 - 8 * i);
            }
            store(panel.bytes + k * PANEL + 4 * v * LANES, (Vec)quad);
        }
        store(panel.scales + v * LANES, scale);
        store(panel.offsets + v * LANES, (Vec)starting_sums(totals));
    }
}

static void pack_bytes(Matrix b, Panels panels) {
    for (int k = 0, depth; (depth = MIN(BYTE_DEPTH, b.rows - k)) > 0; k += depth)
        for (int column = 0; column < b.columns; column += PANEL)
            pack_byte_panel(panel_source(b, false, k, depth, column),
                            panels_at(panels, b.columns, k, depth, column));
}

typedef struct {
    uint8_t (*bytes)[BYTE_DEPTH]; /* past the depth they meet zero weights */
    float *scales;
    int depth;
} ByteRows;

static void quantise(Matrix a, ByteRows out) {
    float largest[BYTE_ROWS], squares[BYTE_ROWS], inverses[BYTE_ROWS];
    int whole = a.columns - a.columns % LANES;
    for (int r = 0; r < a.rows; r++) {
        const float *row = matrix_row(a, r);
        Vec last = load_n(row + whole, a.columns - whole), peaks = magnitude(last), sums = last * last;
        for (int at = 0; at < whole; at += LANES) {
            peaks = larger(peaks, magnitude(load(row + at)));
            sums = mul_add(load(row + at), load(row + at), sums);
        }
        Quad quad = quads_sum(sums);
        largest[r] = lanes_max(peaks);
        squares[r] = MAX(quad[0] + quad[1], quad[2] + quad[3]);
    }
    FOR_VECTORS (r, n, a.rows) {
        Vec scales = scale_for(load_n(largest + r, n), ZERO_BYTE - 1, load_n(squares + r, n));
        store(out.scales + r, scales);
        store(inverses + r, 1 / scales);
    }
    for (int r = 0; r < a.rows; r++) {
        const float *row = matrix_row(a, r);
        Vec inverse = splat(inverses[r]), shift = splat(ROUNDER + ZERO_BYTE);
        for (int at = 0; at < whole; at += LANES)
            store_bytes(out.bytes[r] + at, (Ints)mul_add(load(row + at), inverse, shift));
        if (whole < a.columns)
            store_bytes(out.bytes[r] + whole,
                        (Ints)mul_add(load_n(row + whole, a.columns - whole), inverse, shift));
    }
}

/* c[row .. row + rows] = start + a b, for one panel. */
INLINE void byte_tile(int rows, int row, ByteRows a, Panels b, Matrix start, Matrix c) {
    Dots sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED for (int r = 0; r < rows; r++) {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] = (Dots)load(b.offsets + v * LANES);
    }
    const uint8_t *left = a.bytes[row], *end = left + round_up(a.depth, 4);
    for (const int8_t *right = b.bytes; left != end; left += 4, right += 4 * PANEL) {
        UNROLLED for (int r = 0; r < rows; r++) {
            Ints quad = splat_bytes(left + r * BYTE_DEPTH);
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] =
                dots_add(sums[r][v], quad, (Ints)load(right + 4 * v * LANES));
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) {
            int at = v * LANES, n = lanes_within(c.columns, v);
            Vec sum = __builtin_convertvector(dots_widen(sums[r][v]), Vec);
            Vec scale = load(b.scales + at) * a.scales[row + r];
            store_n(matrix_row(c, row + r) + at,
                    mul_add(sum, scale, load_n(matrix_row(start, row + r) + at, n)), n);
        }
    }
}

/* For a whole panel c.columns is a constant, which drops the tests for edges. */
INLINE void byte_tiles(ByteRows a, Panels b, Matrix start, Matrix c) {
    for (int row = 0, rows; row < c.rows; row += rows) {
        rows = even_piece(c.rows - row, TILE_ROWS);
        WITH_CONSTANT_ROWS(rows, byte_tile, row, a, b, start, c);
    }
}

static void multiply_bytes(Matrix a, Panels b, Matrix c, Product how) {
    alignas(64) uint8_t bytes[BYTE_ROWS][BYTE_DEPTH];
    float scales[BYTE_ROWS];
    for (int k = 0, depth; (depth = MIN(BYTE_DEPTH, a.columns - k)) > 0; k += depth, how.accumulate = true)
        for (int row = 0, rows; row < c.rows; row += rows) {
            rows = even_piece(c.rows - row, BYTE_ROWS);
            ByteRows left = {bytes, scales, depth};
            quantise(matrix_columns(matrix_rows(a, row, rows), k, depth), left);
            for (int column = 0; column < c.columns; column += PANEL) {
                Matrix block =
                    matrix_columns(matrix_rows(c, row, rows), column, MIN(PANEL, c.columns - column));
                Panels panel = panels_at(b, c.columns, k, depth, column);
                if (block.columns == PANEL)
                    byte_tiles(left, panel, start_of(block, how, column), matrix_columns(block, 0, PANEL));
                else
                    byte_tiles(left, panel, start_of(block, how, column), block);
            }
        }
}
