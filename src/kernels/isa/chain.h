/* The linear-chain CRF. Its own matrices have padded rows, so these loops use whole vectors. */
#pragma once

#include <math.h>

#include "kernels/isa/rows.h"

/* An emission counts as no further than this below its token's best, so that scaled sums stay within floats.
 */
static constexpr float EMISSION_FLOOR = -30.0f;

static void chain_prepare(Matrix transitions, const bool *allowed, Chain chain) {
    fill(matrix_padded(chain.scores), 0);
    fill(matrix_padded(chain.scores_into), 0);
    fill(matrix_padded(chain.factors), 0);
    fill(matrix_padded(chain.factors_into), 0);
    for (int from = 0; from < chain.scores.rows; from++)
        for (int to = 0; to < chain.scores.columns; to++) {
            float score = transitions.data ? matrix_row(transitions, from)[to] : 0;
            score = *allowed++ ? score : IMPOSSIBLE;
            matrix_row(chain.scores, from)[to] = matrix_row(chain.scores_into, to)[from] = score;
            matrix_row(chain.factors, from)[to] = matrix_row(chain.factors_into, to)[from] =
                expf(chain.sharpness * score);
        }
}

/* The first i with the largest a[i] + b[i]. */
INLINE int32_t best_sum(const float *a, const float *b, int count) {
    Vec peaks = splat(-INFINITY), places = {};
    FOR_VECTORS (at, n, count) {
        Vec sum = load(a + at) + load(b + at);
        Ints better = (sum > peaks) & (lane_numbers() < n);
        peaks = choose(better, sum, peaks);
        places = choose(better, __builtin_convertvector(lane_numbers() + at, Vec), places);
    }
    return (int32_t)-lanes_max(choose(peaks == lanes_max(peaks), -places, splat(-INFINITY)));
}

/* The best path that `next` follows. Finding each maximum again is cheaper than recording them all. */
static void trace_back(const Chain *chain, Matrix best, int32_t next, int32_t *path) {
    for (int t = best.rows - 1; t >= 0; t--)
        path[t] = next = best_sum(matrix_row(best, t), matrix_row(chain->scores_into, next), best.columns);
}

/* best[t, j] = emissions[t, j] + max over i of (best[t - 1, i] + scores[i, j]) */
static void viterbi(const Chain *chain, Matrix emissions, Matrix best) {
    int tags = emissions.columns;
    for (int t = 0; t < emissions.rows; t++) {
        const float *before = matrix_row(best, MAX(t - 1, 0));
        FOR_VECTORS (at, n, tags) {
            Vec peaks = t ? splat(-INFINITY) : load(matrix_row(chain->scores, tags) + at);
            for (int from = 0; t && from < tags; from++)
                peaks = larger(peaks, before[from] + load(matrix_row(chain->scores, from) + at));
            store(matrix_row(best, t) + at, peaks + load_n(matrix_row(emissions, t) + at, n));
        }
    }
}

/* One vector of (row matrix), from column `at`. Two sums, to halve the chain of additions. */
INLINE Vec row_times(const float *row, Matrix matrix, int at) {
    Vec even = {}, odd = {};
    int i = 0;
    for (; i + 1 < matrix.rows; i += 2) {
        even = mul_add(splat(row[i]), load(matrix_row(matrix, i) + at), even);
        odd = mul_add(splat(row[i + 1]), load(matrix_row(matrix, i + 1) + at), odd);
    }
    return i < matrix.rows ? mul_add(splat(row[i]), load(matrix_row(matrix, i) + at), even) + odd
                           : even + odd;
}

INLINE void row_scale(float *row, float scale, int count) {
    for (int at = 0; at < count; at += LANES)
        store(row + at, load(row + at) * scale);
}

INLINE void row_at_edge(float *row, float value, int tags) {
    for (int at = 0; at <= tags; at += LANES)
        store(row + at, choose(lane_numbers() + at == tags, splat(value), splat(0)));
}

/* With e[t] = exp(emissions[t]), and c[t] whatever makes the row sum to 1:
 *     before[t + 1] = (before[t] factors) * e[t] / c[t]
 * Leaves e[t] / c[t] in ahead[t], and returns the sum of log c[t]. */
static double forward(const Chain *chain, Matrix emissions, Lattice lattice) {
    int tags = emissions.columns, count = emissions.rows;
    double log_z = 0;
    for (int t = 0; t < count; t++) {
        const float *scores = matrix_row(emissions, t);
        float *alpha = matrix_row(lattice.before, t + 1), *e = matrix_row(lattice.ahead, t);
        float peak = row_max(scores, tags);
        Vec sums = {};
        for (int at = 0; at <= tags; at += LANES) {
            Vec gap = (load_n(scores + at, tags - at) - peak) * chain->sharpness;
            Vec odds =
                choose(lane_numbers() + at < tags, exponential(larger(splat(EMISSION_FLOOR), gap)), splat(0));
            Vec reached = row_times(matrix_row(lattice.before, t), chain->factors, at) * odds;
            store(e + at, odds);
            store(alpha + at, reached);
            sums += reached;
        }
        float sum = lanes_sum(sums);
        row_scale(alpha, 1 / sum, tags + 1);
        row_scale(e, 1 / sum, tags + 1);
        log_z += logf(sum) + peak * chain->sharpness;
    }
    return log_z;
}

/* beta[t] = factors ahead[t + 1];  ahead[t] = beta[t] * e[t] / c[t];  marginals[t] = before[t + 1] * beta[t]
 * Returns log Z. */
static double forward_backward(const Chain *chain, Matrix emissions, Lattice lattice) {
    int tags = emissions.columns, count = emissions.rows;
    row_at_edge(matrix_row(lattice.before, 0), 1, tags);
    double log_z = forward(chain, emissions, lattice);
    float ending =
        row_times(matrix_row(lattice.before, count), chain->factors, tags - tags % LANES)[tags % LANES];
    row_at_edge(matrix_row(lattice.ahead, count), 1 / ending, tags);
    for (int t = count - 1; t >= 0; t--) {
        FOR_VECTORS (at, n, tags) {
            Vec beta = row_times(matrix_row(lattice.ahead, t + 1), chain->factors_into, at);
            store(matrix_row(lattice.ahead, t) + at, load(matrix_row(lattice.ahead, t) + at) * beta);
            store(matrix_row(lattice.marginals, t) + at, load(matrix_row(lattice.before, t + 1) + at) * beta);
        }
    }
    return log_z + logf(ending);
}

/* log Z - score(path). The marginals become scale * its gradient by the emissions. */
static float path_loss(const Chain *chain, Matrix emissions, const int32_t *path, float scale,
                       Lattice lattice) {
    double loss = forward_backward(chain, emissions, lattice);
    int32_t edge = emissions.columns, from = edge;
    for (int t = 0; t < emissions.rows; from = path[t++]) {
        loss -=
            chain->sharpness * (matrix_row(chain->scores, from)[path[t]] + matrix_row(emissions, t)[path[t]]);
        row_scale(matrix_row(lattice.marginals, t), scale, emissions.columns);
        matrix_row(lattice.marginals, t)[path[t]] -= scale;
    }
    return (float)(loss - chain->sharpness * matrix_row(chain->scores, from)[edge]);
}

/* confidence[t] = P(path[t]);  link[t] = P(path[t] | path[t - 1]) */
static void path_confidence(const Chain *chain, Lattice lattice, const int32_t *path, float *confidence,
                            float *link) {
    int32_t from = lattice.marginals.columns;
    for (int t = 0; t < lattice.marginals.rows; from = path[t++]) {
        float both = matrix_row(lattice.before, t)[from] * matrix_row(chain->factors, from)[path[t]] *
                     matrix_row(lattice.ahead, t)[path[t]];
        float marginal = matrix_row(lattice.marginals, t)[path[t]], given = t ? confidence[t - 1] : 1;
        confidence[t] = marginal < 1 ? marginal : 1;
        link[t] = both < given ? both / given : 1;
    }
}

/* counts comes in as before^T ahead, and leaves as scale * (expected counts - the paths' counts). */
static void transition_gradient(const Chain *chain, const int32_t *paths, const int32_t *starts,
                                int sentences, float scale, Matrix counts) {
    for (int from = 0; from < counts.rows; from++) {
        float *row = matrix_row(counts, from);
        FOR_VECTORS (at, n, counts.columns)
            store_n(row + at, load_n(row + at, n) * load(matrix_row(chain->factors, from) + at) * scale, n);
    }
    int32_t edge = counts.rows - 1;
    for (int s = 0; s < sentences; s++)
        for (int t = starts[s]; t <= starts[s + 1]; t++)
            matrix_row(counts, t > starts[s] ? paths[t - 1] : edge)[t < starts[s + 1] ? paths[t] : edge] -=
                scale;
}
