/* The CRF's kernels at every width, against the textbook recursions. unit/test_crf.c enumerates paths. */
#include "harness.h"

enum { TOKENS = 4, MOST_STATES = 130 };

typedef struct {
    int edge; /* the last state, and the number of tags */
    Matrix transitions, emissions;
    bool allowed[MOST_STATES * MOST_STATES];
    Chain chain;
    Lattice lattice;
} Problem;

/* A quarter of the transitions are forbidden, but none to or from tag 0. */
static void pose(Problem *p, int tags, float sharpness) {
    int states = tags + 1;
    p->edge = tags;
    p->transitions = random_matrix(states, states, 2);
    p->emissions = random_matrix(TOKENS, tags, 3);
    FOR_ELEMENTS (t, tag, p->emissions)
        AT(p->emissions, t, tag) -= 40; /* lanes past the end read as zeros, which must never win */
    FOR_ELEMENTS (from, to, p->transitions)
        p->allowed[from * states + to] = from == 0 || to == 0 || any_below(4);
    p->chain.sharpness = sharpness;
    Matrix *parts[] = {&p->chain.scores, &p->chain.scores_into, &p->chain.factors, &p->chain.factors_into};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = blank_padded_matrix(states, states);
    p->lattice = (Lattice){blank_padded_matrix(TOKENS + 1, states), blank_padded_matrix(TOKENS + 1, states),
                           blank_padded_matrix(TOKENS, tags)};
    kernels->chain_prepare(p->transitions, p->allowed, p->chain);
}

/* The score of step t, which leads into token t, or at last into the edge. */
static double step_score(const Problem *p, int t, int from, int to) {
    bool fits = (from == p->edge) == (t == 0) && (to == p->edge) == (t == TOKENS);
    if (!fits || !p->allowed[from * (p->edge + 1) + to])
        return -INFINITY;
    return (double)AT(p->transitions, from, to) + (t < TOKENS ? AT(p->emissions, t, to) : 0);
}

static double path_score(const Problem *p, const int32_t *path) {
    double score = 0;
    for (int t = 0; t <= TOKENS; t++)
        score += step_score(p, t, t ? path[t - 1] : p->edge, t < TOKENS ? path[t] : p->edge);
    return score;
}

/* Unscaled sums over the steps before t and from t on, by the state between them. Doubles have the range. */
typedef struct {
    double alpha[TOKENS + 2][MOST_STATES], beta[TOKENS + 2][MOST_STATES], z;
} Sums;

static double step_factor(const Problem *p, int t, int from, int to) {
    double score = step_score(p, t, from, to);
    return isinf(score) ? 0 : exp(p->chain.sharpness * score);
}

static Sums sum_paths(const Problem *p) {
    Sums s = {};
    s.alpha[0][p->edge] = s.beta[TOKENS + 1][p->edge] = 1;
    for (int t = 0, back = TOKENS; t <= TOKENS; t++, back--)
        FOR_ELEMENTS (from, to, p->transitions) {
            s.alpha[t + 1][to] += s.alpha[t][from] * step_factor(p, t, from, to);
            s.beta[back][from] += s.beta[back + 1][to] * step_factor(p, back, from, to);
        }
    s.z = s.beta[0][p->edge];
    return s;
}

static double marginal(const Sums *s, int t, int tag) {
    return s->alpha[t + 1][tag] * s->beta[t + 1][tag] / s->z;
}

static double pair_marginal(const Problem *p, const Sums *s, int t, int from, int to) {
    return s->alpha[t][from] * step_factor(p, t, from, to) * s->beta[t + 1][to] / s->z;
}

static void find_best_path(const Problem *p, int32_t *path) {
    Matrix best = blank_padded_matrix(TOKENS, p->edge);
    kernels->viterbi(&p->chain, p->emissions, best);
    kernels->trace_back(&p->chain, best, p->edge, path);
}

static void viterbi_finds_the_best(int tags) {
    Problem p;
    pose(&p, tags, 1);
    double best[TOKENS + 2][MOST_STATES];
    for (int t = 0; t <= TOKENS + 1; t++)
        for (int state = 0; state <= tags; state++)
            best[t][state] = t ? -INFINITY : 0;
    for (int t = 0; t <= TOKENS; t++)
        FOR_ELEMENTS (from, to, p.transitions)
            best[t + 1][to] = fmax(best[t + 1][to], best[t][from] + step_score(&p, t, from, to));
    int32_t path[TOKENS];
    find_best_path(&p, path);
    NEAR(path_score(&p, path), best[TOKENS + 1][tags], 1e-4);
}

/* So that instruction sets of different widths choose alike. */
static void ties_go_to_the_first_tag(int tags) {
    Problem p;
    pose(&p, tags, 1);
    memset(p.allowed, true, sizeof p.allowed);
    kernels->chain_prepare((Matrix){}, p.allowed, p.chain);
    FOR_ELEMENTS (t, tag, p.emissions)
        AT(p.emissions, t, tag) = tag >= t * tags / TOKENS ? -1 : -2;
    int32_t path[TOKENS];
    find_best_path(&p, path);
    for (int t = 0; t < TOKENS; t++)
        HOLDS(path[t] == t * tags / TOKENS);
}

static void marginals_and_confidences(int tags) {
    Problem p;
    pose(&p, tags, 0.7f);
    Sums s = sum_paths(&p);
    NEAR(kernels->forward_backward(&p.chain, p.emissions, p.lattice), log(s.z), 2e-5);
    FOR_ELEMENTS (t, tag, p.lattice.marginals)
        NEAR(AT(p.lattice.marginals, t, tag), marginal(&s, t, tag), 3e-6);

    int32_t path[TOKENS];
    float confidence[TOKENS], link[TOKENS];
    find_best_path(&p, path);
    kernels->path_confidence(&p.chain, p.lattice, path, confidence, link);
    for (int t = 0; t < TOKENS; t++) {
        double given = t ? marginal(&s, t - 1, path[t - 1]) : 1;
        NEAR(confidence[t], marginal(&s, t, path[t]), 3e-6);
        NEAR(link[t], pair_marginal(&p, &s, t, t ? path[t - 1] : tags, path[t]) / given, 3e-6);
    }
}

static void loss_and_gradients(int tags) {
    Problem p;
    pose(&p, tags, 1);
    Sums s = sum_paths(&p);
    const int32_t states[TOKENS + 2] = {tags, 0, tags - 1, 0, 0, tags}, *gold = states + 1;
    NEAR(kernels->path_loss(&p.chain, p.emissions, gold, 0.5f, p.lattice), log(s.z) - path_score(&p, gold),
         3e-5);
    FOR_ELEMENTS (t, tag, p.lattice.marginals)
        NEAR(AT(p.lattice.marginals, t, tag), 0.5 * (marginal(&s, t, tag) - (tag == gold[t])), 3e-6);

    Matrix counts = blank_matrix(tags + 1, tags + 1);
    kernels->multiply(p.lattice.before, p.lattice.ahead, counts, (Product){.transpose_a = true});
    kernels->transition_gradient(&p.chain, gold, (int32_t[]){0, TOKENS}, 1, 0.5f, counts);
    FOR_ELEMENTS (from, to, counts) {
        double surplus = 0;
        for (int t = 0; t <= TOKENS; t++)
            surplus += pair_marginal(&p, &s, t, from, to) - (from == states[t] && to == states[t + 1]);
        NEAR(AT(counts, from, to), 0.5 * surplus, 3e-6);
    }
}

const Test CHAIN_TESTS[] = {WIDTH_TEST(viterbi_finds_the_best),
                            WIDTH_TEST(ties_go_to_the_first_tag),
                            WIDTH_TEST(marginals_and_confidences),
                            WIDTH_TEST(loss_and_gradients),
                            {}};
