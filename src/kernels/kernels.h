/* All the arithmetic, as a table of single-threaded routines. isa/ fills it once per instruction set.
 * A result never depends on which other rows or columns are in the same call. */
#pragma once

#include "kernels/matrix.h"

/* c = op(a) op(b), plus `bias` in each row, or plus the old c. */
typedef struct {
    bool transpose_a, transpose_b, accumulate;
    const float *bias;
} Product;

/* A right-hand matrix in the order that the product reads it: panel after panel of `panel_width` columns. */
typedef struct {
    float *floats;    /* [panels, depth, panel_width], or null */
    int8_t *bytes;    /* [blocks, panels, depth / 4, panel_width, 4], or null */
    float *scales;    /* of the bytes, per block and column */
    int32_t *offsets; /* where each of those sums starts */
} Panels;

/* A product in bytes works on blocks of this depth, each with scales of its own. */
enum { BYTE_DEPTH = 336 };

/* A product in 16-bit integers works on blocks of this many rows and this depth, in a room of this many
 * floats. */
enum { SHORT_ROWS = 320, SHORT_DEPTH = 320, SHORT_ROOM = 72 << 10 };

/* A wild reading must not drown the others of its step. */
enum { MOST_DEVIATIONS = 10 };

/* The score of what must not happen. It is finite, so that sums of it compare as they should. */
static constexpr float IMPOSSIBLE = -1e30f;

/* A linear chain over the tags and one more state, the sentence edge, which comes last.
 * All are [tags + 1, tags + 1], from row to column, with finite padding. */
typedef struct {
    Matrix scores, scores_into;   /* the transition scores, and their transpose */
    Matrix factors, factors_into; /* exp(sharpness * scores), and their transpose */
    float sharpness;
} Chain;

/* Forward-backward over one sentence. Step t leads into token t, and the last step into the edge:
 * P(tag[t - 1] = i, tag[t] = j) = before[t, i] * factors[i, j] * ahead[t, j]. */
typedef struct {
    Matrix before, ahead; /* [tokens + 1, tags + 1] */
    Matrix marginals;     /* [tokens, tags] */
} Lattice;

typedef struct {
    float gradient_scale; /* from clipping */
    float rate, weight_decay, momentum;
    float square_decay, square_correction; /* AdamW's second beta, and 1 / (1 - beta^step) */
} Update;

typedef struct {
    const char *name;
    int panel_width;
    bool bytes_are_faster, shorts_are_faster;

    /* Products. The depth is summed in order, whatever the blocking. */
    void (*multiply)(Matrix a, Matrix b, Matrix c, Product how);
    void (*pack)(Matrix b, bool transpose, float *panels);
    void (*multiply_packed)(Matrix a, const float *panels, Matrix c, Product how);
    void (*pack_bytes)(Matrix b, Panels panels);
    void (*multiply_bytes)(Matrix a, Panels panels, Matrix c, Product how);

    /* The same in 16-bit integers, for a depth of 2 or more. `packed` stands for b unless it is null. */
    void (*pack_shorts)(Matrix b, bool transpose, float *panels, float *room);
    void (*multiply_shorts)(Matrix a, Matrix b, const float *packed, Matrix c, Product how, float *room);

    /* Moving rows. `rows` has `per_row` entries for each row of `x`, and NO_ROW is passed over. */
    void (*fill)(Matrix x, float value);
    void (*copy)(Matrix from, Matrix to);
    void (*add)(Matrix from, float scale, Matrix to);
    void (*sum_rows)(Matrix x, float *sum);
    void (*gather_add)(Matrix table, const int32_t *rows, int per_row, Matrix x);
    void (*gather_add_bytes)(const int8_t *table, const float *scales, const int32_t *rows, Matrix x);
    void (*scatter)(Matrix x, const int32_t *rows, Matrix table);
    void (*scatter_add)(Matrix x, const int32_t *rows, int per_row, Matrix table);

    /* y[r] = (x[r] - statistics[0]) * statistics[1], kept within MOST_DEVIATIONS of zero. */
    void (*standardise)(const float *const *x, Matrix statistics, Matrix y);

    /* Adds each row of `direction` to that of x, scaled to the root mean square `distance`. */
    void (*push)(Matrix direction, float distance, Matrix x);

    /* y = x * mask / (1 - rate), where the mask depends on `key`, first_row + row, and the column. */
    void (*dropout)(Matrix x, Matrix y, float rate, uint64_t key, int first_row);

    /* Gates. Each forward leaves its activations in `gates`; each backward turns them into gradients. */
    void (*lstm_cell)(Matrix inputs, const int32_t *rows, Matrix gates, Matrix cell, Matrix hidden);
    /* After a product in bytes: it is no closer than they are, and leaves nothing for a backward. */
    void (*lstm_cell_rough)(Matrix inputs, const int32_t *rows, Matrix gates, Matrix cell, Matrix hidden);
    void (*lstm_cell_backward)(Matrix gates, Matrix cell_before, Matrix d_hidden, Matrix d_cell);
    void (*highway)(Matrix gates, Matrix x, Matrix y);
    void (*highway_backward)(Matrix gates, Matrix x, Matrix d);
    void (*context)(Matrix gates, const int32_t *groups, Range mine, Matrix sums, Matrix y);
    void (*context_backward)(Matrix gates, const int32_t *groups, Range mine, Matrix sums, Matrix d_sums,
                             Matrix dy);

    /* losses[r] = -log softmax(logits[r])[targets[r]]. The logits become scale * its gradient. */
    void (*cross_entropy)(Matrix logits, const int32_t *targets, float scale, float *losses);

    /* losses[r] = the mean of (x[r] - table[rows[r]])^2, or 0 for NO_ROW. x becomes scale * its gradient. */
    void (*squared_error)(Matrix x, Matrix table, const int32_t *rows, float scale, float *losses);

    /* The CRF. Emissions are one sentence's [tokens, tags]. */
    void (*chain_prepare)(Matrix transitions, const bool *allowed, Chain chain);
    void (*viterbi)(const Chain *chain, Matrix emissions, Matrix best);
    void (*trace_back)(const Chain *chain, Matrix best, int32_t next, int32_t *path);
    double (*forward)(const Chain *chain, Matrix emissions, Lattice lattice); /* from lattice.before[0] */
    double (*forward_backward)(const Chain *chain, Matrix emissions, Lattice lattice);
    float (*path_loss)(const Chain *chain, Matrix emissions, const int32_t *path, float scale,
                       Lattice lattice);
    void (*path_confidence)(const Chain *chain, Lattice lattice, const int32_t *path, float *confidence,
                            float *link);
    void (*transition_gradient)(const Chain *chain, const int32_t *paths, const int32_t *starts,
                                int sentences, float scale, Matrix counts);

    /* Optimisers, over `count` consecutive floats. */
    float (*sum_squares)(const float *x, int count);
    void (*sgd)(const Update *update, const float *gradient, float *velocity, float *x, int count);
    void (*adamw)(const Update *update, const float *gradient, float *mean, float *square, float *x,
                  int count);
    void (*blend)(const float *x, float share, float *average, int count);
} Kernels;

/* The tables that this processor can run, best first; null past the last. */
const Kernels *kernels_available(int index);

/* The best table, or the one that the environment variable TAGLINE_KERNELS names. */
Status kernels_choose(const Kernels **kernels);

/* Makes this thread treat subnormal floats as zero, since they are slow and decaying momentum makes many.
 * Returns the old mode, for subnormals_restore(). */
uint64_t subnormals_flush();
void subnormals_restore(uint64_t mode);
