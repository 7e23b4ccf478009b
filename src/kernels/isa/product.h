/* Matrix products in floats: one register tile, over panels of b that are packed beforehand or on the way. */
#pragma once

#include "kernels/isa/vector.h"
#include "kernels/kernels.h"

enum {
    TILE_ROWS = 6,
    PANEL = TILE_VECTORS * LANES,
    BLOCK_DEPTH = 336, /* a panel this deep stays in the first-level cache */
    BLOCK_ROWS = 240,  /* and this much of a in the second */
};

/* The next piece of `count`, of at most `most`. The last two are even: 10 rows are 5 + 5, not 6 + 4. */
INLINE int even_piece(int count, int most) {
    return count >= 2 * most ? most : count > most ? (count + 1) / 2 : count;
}

/* Calls function(rows, ...) with `rows` as a constant, so that its loops unroll into registers. */
#define WITH_CONSTANT_ROWS(rows, function, ...)                                                              \
    ((rows) == 6   ? function(6, __VA_ARGS__)                                                                \
     : (rows) == 5 ? function(5, __VA_ARGS__)                                                                \
     : (rows) == 4 ? function(4, __VA_ARGS__)                                                                \
     : (rows) == 3 ? function(3, __VA_ARGS__)                                                                \
     : (rows) == 2 ? function(2, __VA_ARGS__)                                                                \
                   : function(1, __VA_ARGS__))

/* What a block of c starts from: itself, the bias in every row, or zeros. */
INLINE Matrix start_of(Matrix c, Product how, int first_column) {
    static const float ZEROS[PANEL];
    return how.accumulate
               ? c
               : (Matrix){(float *)(how.bias ? how.bias + first_column : ZEROS), c.rows, c.columns, 0};
}

/* The lanes of vector `v` of a panel that fall within `columns`. */
INLINE int lanes_within(int columns, int v) {
    return MAX(0, columns - v * LANES);
}

/* The left-hand matrix, transposed or not: element (row, k) is data[row * row_step + k * depth_step]. */
typedef struct {
    const float *data;
    ptrdiff_t row_step, depth_step;
} Strided;

/* c[row .. row + rows] = start + a panel, for one panel's columns. */
INLINE void tile(int rows, int row, int depth, Strided a, const float *panel, Matrix start, Matrix c) {
    Vec sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED for (int r = 0; r < rows; r++) {
        __builtin_prefetch(matrix_row(c, row + r), 1);
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] =
            load_n(matrix_row(start, row + r) + v * LANES, lanes_within(c.columns, v));
    }
    const float *left = a.data + row * a.row_step;
    _Pragma("GCC unroll 2") for (int k = 0; k < depth; k++, left += a.depth_step, panel += PANEL) {
        UNROLLED for (int r = 0; r < rows; r++) {
            Vec factor = splat(left[r * a.row_step]);
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][v] =
                mul_add(factor, load(panel + v * LANES), sums[r][v]);
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) {
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
            store_n(matrix_row(c, row + r) + v * LANES, sums[r][v], lanes_within(c.columns, v));
    }
}

/* While the tiles of `rows` rows run, `next` is fetched a few lines at a time, so that its turn finds it in
 * the cache. */
INLINE void fetch_some(Matrix next, int rows, int *fetched) {
    for (int end = MIN(*fetched + next.rows * TILE_ROWS / rows + 1, next.rows); *fetched < end; ++*fetched)
        for (int at = 0; at < next.columns; at += LINE_FLOATS)
            __builtin_prefetch(matrix_row(next, *fetched) + at, 0, 2);
}

static void multiply_panel(int depth, Strided a, const float *panel, Matrix start, Matrix c, Matrix next) {
    for (int row = 0, rows, fetched = 0; row < c.rows; row += rows) {
        fetch_some(next, c.rows, &fetched);
        rows = even_piece(c.rows - row, TILE_ROWS);
        WITH_CONSTANT_ROWS(rows, tile, row, depth, a, panel, start, c);
    }
}

INLINE void transpose_4x4(const float *from, int stride, float *panel) {
    Quad in[4];
    UNROLLED for (int i = 0; i < 4; i++) memcpy(&in[i], from + (ptrdiff_t)i * stride, sizeof(Quad));
    Quad low01 = __builtin_shufflevector(in[0], in[1], 0, 4, 1, 5);
    Quad low23 = __builtin_shufflevector(in[2], in[3], 0, 4, 1, 5);
    Quad high01 = __builtin_shufflevector(in[0], in[1], 2, 6, 3, 7);
    Quad high23 = __builtin_shufflevector(in[2], in[3], 2, 6, 3, 7);
    Quad out[4] = {__builtin_shufflevector(low01, low23, 0, 1, 4, 5),
                   __builtin_shufflevector(low01, low23, 2, 3, 6, 7),
                   __builtin_shufflevector(high01, high23, 0, 1, 4, 5),
                   __builtin_shufflevector(high01, high23, 2, 3, 6, 7)};
    UNROLLED for (int i = 0; i < 4; i++) memcpy(panel + i * PANEL, &out[i], sizeof(Quad));
}

/* panel[k, j] = b[j, k], and zero past the rows of b. */
static void pack_transposed(Matrix b, float *panel) {
    int whole_rows = b.rows / 4 * 4, whole_columns = b.columns / 4 * 4;
    for (int j = 0; j < whole_rows; j += 4)
        for (int k = 0; k < whole_columns; k += 4)
            transpose_4x4(matrix_row(b, j) + k, b.stride, panel + k * PANEL + j);
    for (int j = 0; j < PANEL; j++)
        for (int k = j < whole_rows ? whole_columns : 0; k < b.columns; k++)
            panel[k * PANEL + j] = j < b.rows ? matrix_row(b, j)[k] : 0;
}

static void pack_panel(Matrix b, bool transpose, float *panel) {
    if (transpose) {
        pack_transposed(b, panel);
        return;
    }
    for (int k = 0; k < b.rows; k++)
        UNROLLED for (int v = 0; v < TILE_VECTORS; v++) store(
            panel + k * PANEL + v * LANES, load_n(matrix_row(b, k) + v * LANES, lanes_within(b.columns, v)));
}

/* The part of b, as it is stored, that holds op(b)[k .. k + depth, column .. column + PANEL]. */
INLINE Matrix panel_source(Matrix b, bool transpose, int k, int depth, int column) {
    int width = MIN(PANEL, (transpose ? b.rows : b.columns) - column);
    if (width <= 0)
        return (Matrix){};
    return transpose ? matrix_columns(matrix_rows(b, column, width), k, depth)
                     : matrix_columns(matrix_rows(b, k, depth), column, width);
}

static void pack(Matrix b, bool transpose, float *panels) {
    int depth = transpose ? b.columns : b.rows, columns = transpose ? b.rows : b.columns;
    for (int column = 0; column < columns; column += PANEL)
        pack_panel(panel_source(b, transpose, 0, depth, column), transpose,
                   panels + (ptrdiff_t)column * depth);
}

/* The blocking of both products. Without `packed`, each panel is packed from `b` just before its use. */
static void multiply_blocks(Matrix a, Matrix b, const float *packed, Matrix c, Product how) {
    alignas(64) float scratch[BLOCK_DEPTH * PANEL];
    int total_depth = how.transpose_a ? a.rows : a.columns;
    Strided left = {a.data, how.transpose_a ? 1 : a.stride, how.transpose_a ? a.stride : 1};
    for (int k = 0, depth; k < total_depth; k += depth, how.accumulate = true) {
        depth = even_piece(total_depth - k, BLOCK_DEPTH);
        for (int row = 0, rows; row < c.rows; row += rows) {
            rows = even_piece(c.rows - row, BLOCK_ROWS);
            left.data = a.data + row * left.row_step + k * left.depth_step;
            for (int column = 0; column < c.columns; column += PANEL) {
                Matrix block =
                    matrix_columns(matrix_rows(c, row, rows), column, MIN(PANEL, c.columns - column));
                Matrix next = {};
                if (!packed) {
                    pack_panel(panel_source(b, how.transpose_b, k, depth, column), how.transpose_b, scratch);
                    next = panel_source(b, how.transpose_b, k, depth, column + PANEL);
                }
                const float *panel = packed ? packed + (ptrdiff_t)column * total_depth + k * PANEL : scratch;
                multiply_panel(depth, left, panel, start_of(block, how, column), block, next);
            }
        }
    }
}

static void multiply(Matrix a, Matrix b, Matrix c, Product how) {
    multiply_blocks(a, b, nullptr, c, how);
}

static void multiply_packed(Matrix a, const float *panels, Matrix c, Product how) {
    multiply_blocks(a, (Matrix){}, panels, c, how);
}
