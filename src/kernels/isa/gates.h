/* The element-wise halves of the LSTM, the highway layer, the document context and the losses. */
#pragma once

#include <math.h>

#include "kernels/isa/rows.h"

INLINE void squash_cells(bool roughly, Vec *x, const Squash *kinds, int count) {
    if (roughly)
        squash_roughly(x, kinds, count);
    else
        squash(x, kinds, count);
}

/* z = [sigmoid, sigmoid, tanh, sigmoid](z + x), and c = f c + i g, for `n` units. Roughly, only o is kept. */
INLINE void open_gates(bool roughly, const float *x, float *z, float *c, ptrdiff_t units, int n) {
    Vec gate[4];
    UNROLLED for (int i = 0; i < 4; i++) gate[i] = load_n(z + i * units, n) + load_n(x + i * units, n);
    squash_cells(roughly, gate, (const Squash[]){SIGMOID, SIGMOID, TANH, SIGMOID}, 4);
    UNROLLED for (int i = roughly ? 3 : 0; i < 4; i++) store_n(z + i * units, gate[i], n);
    store_n(c, mul_add(gate[1], load_n(c, n), gate[0] * gate[2]), n);
}

/* h = o tanh(c), for `count` vectors of `n` units. */
INLINE void show_cells(bool roughly, const float *o, const float *c, float *h, int count, int n) {
    Vec cells[4];
    UNROLLED for (int i = 0; i < count; i++) cells[i] = load_n(c + i * LANES, n);
    squash_cells(roughly, cells, (const Squash[]){TANH, TANH, TANH, TANH}, count);
    UNROLLED for (int i = 0; i < count; i++) store_n(h + i * LANES, load_n(o + i * LANES, n) * cells[i], n);
}

/* One step, from the recurrent product in `gates` and the projections inputs[rows]. */
INLINE void step_cells(bool roughly, Matrix inputs, const int32_t *rows, Matrix gates, Matrix cell,
                       Matrix hidden) {
    int units = cell.columns, at;
    for (int r = 0; r < gates.rows; r++) {
        const float *x = matrix_row(inputs, rows[r]),
                    *next = matrix_row(inputs, rows[MIN(r + 2, gates.rows - 1)]);
        float *z = matrix_row(gates, r), *c = matrix_row(cell, r), *h = matrix_row(hidden, r);
        for (at = 0; at + LANES <= units; at += LANES) {
            for (int line = 0; line < 4 * LANES; line += LINE_FLOATS)
                __builtin_prefetch(next + 4 * at + line);
            open_gates(roughly, x + at, z + at, c + at, units, LANES);
        }
        if (at < units)
            open_gates(roughly, x + at, z + at, c + at, units, units - at);
        for (at = 0; at + 4 * LANES <= units; at += 4 * LANES)
            show_cells(roughly, z + 3 * units + at, c + at, h + at, 4, LANES);
        for (; at < units; at += LANES)
            show_cells(roughly, z + 3 * units + at, c + at, h + at, 1, units - at);
    }
}

static void lstm_cell(Matrix inputs, const int32_t *rows, Matrix gates, Matrix cell, Matrix hidden) {
    step_cells(false, inputs, rows, gates, cell, hidden);
}

static void lstm_cell_rough(Matrix inputs, const int32_t *rows, Matrix gates, Matrix cell, Matrix hidden) {
    step_cells(true, inputs, rows, gates, cell, hidden);
}

/* d_cell comes in as the gradient of this step's cell, and leaves as that of the step before. */
static void lstm_cell_backward(Matrix gates, Matrix cell_before, Matrix d_hidden, Matrix d_cell) {
    ptrdiff_t units = d_cell.columns;
    for (int r = 0; r < gates.rows; r++) {
        FOR_VECTORS (at, n, d_cell.columns) {
            float *z = matrix_row(gates, r) + at;
            Vec i = load_n(z, n), f = load_n(z + units, n), g = load_n(z + 2 * units, n),
                o = load_n(z + 3 * units, n);
            Vec before = load_n(matrix_row(cell_before, r) + at, n),
                dh = load_n(matrix_row(d_hidden, r) + at, n);
            Vec squashed = hyperbolic_tangent(mul_add(f, before, i * g));
            Vec dc = load_n(matrix_row(d_cell, r) + at, n) + dh * o * (1 - squashed * squashed);
            store_n(z, dc * g * i * (1 - i), n);
            store_n(z + units, dc * before * f * (1 - f), n);
            store_n(z + 2 * units, dc * i * (1 - g * g), n);
            store_n(z + 3 * units, dh * squashed * o * (1 - o), n);
            store_n(matrix_row(d_cell, r) + at, dc * f, n);
        }
    }
}

/* [a, t] = gates;  y = g relu(t) + (1 - g) x, with g = sigmoid(a) */
static void highway(Matrix gates, Matrix x, Matrix y) {
    for (int r = 0; r < x.rows; r++) {
        FOR_VECTORS (at, n, x.columns) {
            float *z = matrix_row(gates, r) + at;
            Vec g = sigmoid(load_n(z, n)), t = larger(splat(0), load_n(z + x.columns, n));
            Vec carried = load_n(matrix_row(x, r) + at, n);
            store_n(z, g, n);
            store_n(z + x.columns, t, n);
            store_n(matrix_row(y, r) + at, mul_add(g, t - carried, carried), n);
        }
    }
}

/* d comes in as dy, and leaves as the part of dx that was carried past the gates. */
static void highway_backward(Matrix gates, Matrix x, Matrix d) {
    for (int r = 0; r < x.rows; r++) {
        FOR_VECTORS (at, n, x.columns) {
            float *z = matrix_row(gates, r) + at;
            Vec g = load_n(z, n), t = load_n(z + x.columns, n), dy = load_n(matrix_row(d, r) + at, n);
            store_n(z, dy * (t - load_n(matrix_row(x, r) + at, n)) * g * (1 - g), n);
            store_n(z + x.columns, choose(t > 0, dy * g, splat(0)), n);
            store_n(matrix_row(d, r) + at, dy * (1 - g), n);
        }
    }
}

/* The weight of an imagined occurrence whose value is zero. It makes the mean of no others zero. */
static constexpr float CONTEXT_PRIOR = 0.1f;

INLINE bool in_range(int32_t group, Range range) {
    return group >= range.start && group < range.end;
}

/* One over the weight of a token's others.  z: its gates, sum: its group's row */
INLINE float inverse_weight(const float *z, const float *sum, ptrdiff_t width) {
    return 1 / (sum[width] - z[2 * width] + CONTEXT_PRIOR);
}

/* [v, g, w] = [tanh, sigmoid, sigmoid](gates), where w is one column.  sums[group] = [sum of w v, sum of w].
 * y = g * (sum of w v over the group's other tokens) / (their sum of w + prior), for the groups in `mine`. */
static void context(Matrix gates, const int32_t *groups, Range mine, Matrix sums, Matrix y) {
    ptrdiff_t width = y.columns;
    fill(matrix_rows(sums, mine.start, mine.end - mine.start), 0);
    for (int r = 0; r < gates.rows; r++) {
        if (!in_range(groups[r], mine))
            continue;
        float *z = matrix_row(gates, r), *sum = matrix_row(sums, groups[r]);
        FOR_VECTORS (at, n, y.columns) {
            store_n(z + at, hyperbolic_tangent(load_n(z + at, n)), n);
            store_n(z + width + at, sigmoid(load_n(z + width + at, n)), n);
        }
        z[2 * width] = sigmoid(splat(z[2 * width]))[0];
        row_add(z, z[2 * width], sum, y.columns);
        sum[width] += z[2 * width];
    }
    for (int r = 0; r < gates.rows; r++) {
        if (!in_range(groups[r], mine))
            continue;
        const float *z = matrix_row(gates, r), *sum = matrix_row(sums, groups[r]);
        float inverse = inverse_weight(z, sum, width);
        FOR_VECTORS (at, n, y.columns) {
            Vec mean = (load_n(sum + at, n) - z[2 * width] * load_n(z + at, n)) * inverse;
            store_n(matrix_row(y, r) + at, load_n(z + width + at, n) * mean, n);
        }
    }
}

/* A token's mean depends on the group's sums less its own terms. So each token first adds its mean's gradient
 * to d_sums, and then takes d_sums less what it added. dy, which has a spare column, holds that in between.
 */
static void context_backward(Matrix gates, const int32_t *groups, Range mine, Matrix sums, Matrix d_sums,
                             Matrix dy) {
    int width = sums.columns - 1;
    fill(matrix_rows(d_sums, mine.start, mine.end - mine.start), 0);
    for (int r = 0; r < gates.rows; r++) {
        if (!in_range(groups[r], mine))
            continue;
        float *z = matrix_row(gates, r), *own = matrix_row(dy, r);
        const float *sum = matrix_row(sums, groups[r]);
        float inverse = inverse_weight(z, sum, width);
        Vec d_weight = {};
        FOR_VECTORS (at, n, width) {
            Vec mean = (load_n(sum + at, n) - z[2 * width] * load_n(z + at, n)) * inverse;
            Vec g = load_n(z + width + at, n), d_mean = load_n(own + at, n) * g;
            store_n(z + width + at, d_mean * mean * (1 - g), n);
            store_n(own + at, d_mean * inverse, n);
            d_weight -= d_mean * inverse * mean;
        }
        own[width] = lanes_sum(d_weight);
        row_add(own, 1, matrix_row(d_sums, groups[r]), width + 1);
    }
    for (int r = 0; r < gates.rows; r++) {
        if (!in_range(groups[r], mine))
            continue;
        float *z = matrix_row(gates, r), w = z[2 * width];
        const float *own = matrix_row(dy, r), *d_sum = matrix_row(d_sums, groups[r]);
        Vec d_weight = {};
        FOR_VECTORS (at, n, width) {
            Vec v = load_n(z + at, n), d = load_n(d_sum + at, n) - load_n(own + at, n);
            store_n(z + at, d * w * (1 - v * v), n);
            d_weight += d * v;
        }
        z[2 * width] = (lanes_sum(d_weight) + d_sum[width] - own[width]) * w * (1 - w);
    }
}

static void cross_entropy(Matrix logits, const int32_t *targets, float scale, float *losses) {
    for (int r = 0; r < logits.rows; r++) {
        float *row = matrix_row(logits, r), peak = row_max(row, logits.columns), right = row[targets[r]];
        Vec sums = {};
        FOR_VECTORS (at, n, logits.columns) {
            Vec odds = exponential(load_n(row + at, n) - peak);
            store_n(row + at, odds, n);
            sums += choose(lane_numbers() < n, odds, splat(0));
        }
        float sum = lanes_sum(sums);
        FOR_VECTORS (at, n, logits.columns)
            store_n(row + at, load_n(row + at, n) * (scale / sum), n);
        row[targets[r]] -= scale;
        losses[r] = logf(sum) + peak - right;
    }
}

static void squared_error(Matrix x, Matrix table, const int32_t *rows, float scale, float *losses) {
    for (int r = 0; r < x.rows; r++) {
        float *row = matrix_row(x, r);
        const float *target = rows[r] == NO_ROW ? row : matrix_row(table, rows[r]);
        Vec sums = {};
        FOR_VECTORS (at, n, x.columns) {
            Vec error = load_n(row + at, n) - load_n(target + at, n);
            sums = mul_add(error, error, sums);
            store_n(row + at, error * (2 * scale / (float)x.columns), n);
        }
        losses[r] = lanes_sum(sums) / (float)x.columns;
    }
}
