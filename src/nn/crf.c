#include "nn/crf.h"

#include <float.h>
#include <math.h>

Chain chain_new(Arena *arena, int tags, float sharpness) {
    Chain chain = {.sharpness = sharpness};
    Matrix *parts[] = {&chain.scores, &chain.scores_into, &chain.factors, &chain.factors_into};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = matrix_new(arena, tags + 1, tags + 1);
    return chain;
}

void crf_prepare(const Kernels *kernels, const Crf *crf, Chain chain) {
    kernels->chain_prepare(crf->transitions ? crf->transitions->value : (Matrix){}, crf->allowed, chain);
}

Lattice lattice_new(Arena *arena, int tokens, int sentences, int tags) {
    return (Lattice){matrix_new(arena, tokens + sentences, tags + 1),
                     matrix_new(arena, tokens + sentences, tags + 1), matrix_new(arena, tokens, tags)};
}

Lattice lattice_part(Lattice all, int index, int first, int count) {
    return (Lattice){matrix_rows(all.before, first + index, count + 1),
                     matrix_rows(all.ahead, first + index, count + 1),
                     matrix_rows(all.marginals, first, count)};
}

void lattice_start(const Kernels *kernels, Lattice lattice) {
    Matrix start = matrix_rows(lattice.before, 0, 1);
    kernels->fill(matrix_padded(start), 0);
    kernels->fill(matrix_columns(start, start.columns - 1, 1), 1);
}

void crf_plan(const Crf *crf, const Planner *planner, Sentences sentences, CrfTape *tape) {
    tape->sentences = sentences;
    tape->chain = chain_new(planner->arena, crf->tags, 1);
    tape->lattice =
        lattice_new(planner->arena, sentences.starts[sentences.count], sentences.count, crf->tags);
}

static float dot(const float *a, const float *b, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* One step back through alpha = u * w, where u = before[t] factors, and w is what the forward kernel left in
 * ahead[t]. Returns -log alpha[gold]. With g, the later steps' gradient by alpha:
 *     ahead[t] = w * (1 + g - alpha . g) - [gold] / u       the gradient by u
 *     marginals[t] = scale * u * ahead[t]                   and by the emissions */
static float causal_step_back(const Chain *chain, Lattice lattice, int t, int32_t gold, float scale) {
    int tags = lattice.marginals.columns;
    const float *alpha = matrix_row(lattice.before, t + 1), *later = matrix_row(lattice.ahead, t + 1);
    float *w = matrix_row(lattice.ahead, t), *g = matrix_row(lattice.marginals, t);
    memset(g, 0, (size_t)tags * sizeof *g);
    for (int to = 0; to < tags; to++)
        for (int from = 0; later[to] != 0 && from < tags; from++)
            g[from] += matrix_row(chain->factors_into, to)[from] * later[to];
    float u =
        fmaxf(dot(matrix_row(lattice.before, t), matrix_row(chain->factors_into, gold), tags + 1), FLT_MIN);
    float loss = -logf(u) - logf(w[gold]), mean = dot(alpha, g, tags);
    for (int tag = 0; tag < tags; tag++) {
        float share = alpha[tag] > 0 ? 1 + g[tag] - mean : 0;
        w[tag] *= share;
        g[tag] = scale * alpha[tag] * share;
    }
    w[gold] -= 1 / u;
    g[gold] -= scale;
    return loss;
}

/* A whole path's loss would let a token's tag be settled by the next token's emissions, and every live answer
 * would lag by a step. So this trains the forward distribution itself. */
static float causal_loss(const Kernels *kernels, const Chain *chain, Matrix emissions, const int32_t *gold,
                         float scale, Lattice lattice) {
    lattice_start(kernels, lattice);
    kernels->forward(chain, emissions, lattice);
    kernels->fill(matrix_padded(matrix_rows(lattice.ahead, emissions.rows, 1)), 0);
    float loss = 0;
    for (int t = emissions.rows - 1; t >= 0; t--)
        loss += causal_step_back(chain, lattice, t, gold[t], scale);
    return loss;
}

Matrix crf_loss(const Compute *on, const Crf *crf, const CrfTape *tape, Matrix emissions, const int32_t *gold,
                float scale, float *losses) {
    const int32_t *starts = tape->sentences.starts;
    if (compute_leads(on))
        crf_prepare(on->kernels, crf, tape->chain);
    compute_wait(on);

    Range mine = team_share(&on->team, emissions.rows, 1);
    for (int i = 0; i < tape->sentences.count; i++) {
        int first = starts[i], count = starts[i + 1] - first;
        if (first < mine.start || first >= mine.end)
            continue;
        Matrix own = matrix_rows(emissions, first, count);
        Lattice part = lattice_part(tape->lattice, i, first, count);
        losses[i] = crf->is_causal ? causal_loss(on->kernels, &tape->chain, own, gold + first, scale, part)
                                   : on->kernels->path_loss(&tape->chain, own, gold + first, scale, part);
    }
    compute_wait(on);

    /* Every step's pair marginals are summed by one product, in floats, since their factors vary so widely.
     */
    Matrix counts = crf->transitions->gradient;
    compute_multiply(&(Compute){.kernels = on->kernels, .team = on->team}, tape->lattice.before,
                     tape->lattice.ahead, counts, (Product){.transpose_a = true});
    compute_wait(on);
    int paths = crf->is_causal ? 0 : tape->sentences.count; /* its lattice has the gold tags' part already */
    if (compute_leads(on))
        on->kernels->transition_gradient(&tape->chain, gold, starts, paths, scale, counts);
    compute_wait(on);
    return tape->lattice.marginals;
}

/* A path that keeps an earlier one's tags after `token`, has another tag there, and the best tags before. */
typedef struct {
    float loss; /* how far its score is below the best path's */
    int parent, token;
    int32_t tag;
} Detour;

/* The best paths so far, in order. Those that are written out stay in front. */
typedef struct {
    Detour detours[MOST_PATHS];
    int count, wanted;
} Ranking;

static void offer(Ranking *ranking, Detour detour) {
    if (ranking->count == ranking->wanted && !(detour.loss < ranking->detours[ranking->count - 1].loss))
        return;
    int at = ranking->count < ranking->wanted ? ranking->count++ : ranking->count - 1;
    for (; at > detour.parent + 1 && detour.loss < ranking->detours[at - 1].loss; at--)
        ranking->detours[at] = ranking->detours[at - 1];
    ranking->detours[at] = detour;
}

/* Every path is a chain of detours, each further left than the last, so each is offered exactly once. */
static void offer_detours(Ranking *ranking, const Chain *chain, Matrix best, int parent,
                          const int32_t *path) {
    Detour own = ranking->detours[parent];
    for (int t = 0; t < own.token; t++) {
        const float *upto = matrix_row(best, t);
        const float *into = matrix_row(chain->scores_into, t + 1 < best.rows ? path[t + 1] : best.columns);
        for (int32_t tag = 0; tag < best.columns; tag++) {
            float score = upto[tag] + into[tag];
            if (tag != path[t] && score > IMPOSSIBLE / 2)
                offer(ranking, (Detour){own.loss + (upto[path[t]] + into[path[t]] - score), parent, t, tag});
        }
    }
}

int crf_best_paths(const Kernels *kernels, const Chain *chain, Matrix best, int wanted, int32_t *paths) {
    ptrdiff_t tokens = best.rows;
    Ranking ranking;
    ranking.detours[0] = (Detour){.token = best.rows, .tag = best.columns};
    ranking.count = 1;
    ranking.wanted = wanted;
    for (int i = 0; i < ranking.count; i++) {
        Detour detour = ranking.detours[i];
        int32_t *path = paths + i * tokens;
        if (i > 0) {
            memcpy(path, paths + detour.parent * tokens, (size_t)tokens * sizeof *path);
            path[detour.token] = detour.tag;
        }
        kernels->trace_back(chain, matrix_rows(best, 0, detour.token), detour.tag, path);
        if (i + 1 < wanted)
            offer_detours(&ranking, chain, best, i, path);
    }
    return ranking.count;
}
