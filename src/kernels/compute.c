#include "kernels/compute.h"

bool compute_half(const Compute *on, int which, Compute *half) {
    const Team *team = &on->team;
    *half = *on;
    half->team = (Team){.rank = team->rank / 2, .size = MAX(1, (team->size + 1 - which) / 2)};
    return team->size == 1 || team->rank % 2 == which;
}

/* In a smaller product, shortening the numbers costs more than it saves. This looks at whole products only,
 * so that shares make no difference. */
static bool suits_shorts(const Compute *on, int least_side) {
    return on->room && least_side >= 48;
}

/* Columns of op(m). */
static Matrix columns_of(Matrix m, bool transpose, Range range) {
    int count = range.end - range.start;
    return transpose ? matrix_rows(m, range.start, count) : matrix_columns(m, range.start, count);
}

void compute_multiply(const Compute *on, Matrix a, Matrix b, Matrix c, Product how) {
    int depth = how.transpose_a ? a.rows : a.columns;
    bool in_shorts = suits_shorts(on, MIN(depth, MIN(c.rows, c.columns)));
    if (depth == 0 && !how.accumulate) {
        on->kernels->fill(my_rows(on, c), 0); /* the gradient from an empty batch */
        return;
    }
    if (c.rows > c.columns) {
        a = columns_of(a, !how.transpose_a, team_share(&on->team, c.rows, 1));
        c = my_rows(on, c);
    } else {
        Range mine = team_share(&on->team, c.columns, LINE_FLOATS);
        b = columns_of(b, how.transpose_b, mine);
        c = my_columns(on, c);
        how.bias = how.bias ? how.bias + mine.start : nullptr;
    }
    if (in_shorts)
        on->kernels->multiply_shorts(a, b, nullptr, c, how, on->room);
    else
        on->kernels->multiply(a, b, c, how);
}

Panels panels_new(Arena *arena, const Kernels *kernels, int depth, int columns, bool in_bytes) {
    int width = round_up(columns, kernels->panel_width), blocks = round_up(depth, BYTE_DEPTH) / BYTE_DEPTH;
    if (!in_bytes)
        return (Panels){.floats = matrix_new(arena, depth, width).data};
    return (Panels){.bytes = (int8_t *)matrix_new(arena, round_up(depth, 4) / 4, width).data,
                    .scales = matrix_new(arena, blocks, width).data,
                    .offsets = (int32_t *)matrix_new(arena, blocks, width).data};
}

void compute_pack(const Compute *on, Matrix b, bool transpose, Panels panels) {
    int depth = transpose ? b.columns : b.rows, columns = transpose ? b.rows : b.columns;
    Range mine = team_share(&on->team, columns, on->kernels->panel_width);
    float *first = panels.floats + (ptrdiff_t)mine.start * depth;
    if (suits_shorts(on, MIN(depth, columns)))
        on->kernels->pack_shorts(columns_of(b, transpose, mine), transpose, first, on->room);
    else
        on->kernels->pack(columns_of(b, transpose, mine), transpose, first);
}

void compute_multiply_packed(const Compute *on, Matrix a, Panels panels, Matrix c, Product how) {
    if (suits_shorts(on, MIN(a.columns, c.columns)))
        on->kernels->multiply_shorts(a, (Matrix){}, panels.floats, c, how, on->room);
    else
        on->kernels->multiply_packed(a, panels.floats, c, how);
}
