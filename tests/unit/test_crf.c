/* The CRF and the decoder against a list of every path, for each table of kernels. */
#include <math.h>
#include <stdlib.h>

#include "model/decoder.h"
#include "text/tagset.h"
#include "unit.h"

static constexpr int MOST_TOKENS = 5;
static constexpr int MOST_STATES = 10;

typedef struct {
    int tags;
    Scheme scheme; /* says which transitions are forbidden */
    float sharpness;
    float spread, offset; /* of the emissions */
    double floor; /* in probabilities, an emission counts as at most this far below its token's best */
} Kind;

/* The kernels' floor shows only when forbidden transitions force a path through a far worse emission, as in
 * the last two. Even then, the best paths are exact. */
static const Kind KINDS[] = {
    {1, SCHEME_PLAIN, 1, 3, 0, INFINITY},    {4, SCHEME_PLAIN, 1, 3, 0, INFINITY},
    {4, SCHEME_PLAIN, 0.3f, 3, 0, INFINITY}, {4, SCHEME_PLAIN, 1, 1000, 0, INFINITY},
    {5, SCHEME_IOB2, 1, 3, 5000, INFINITY},  {5, SCHEME_IOB2, 1, 14, -5000, INFINITY},
    {9, SCHEME_IOB2, 0.6f, 3, 0, INFINITY},  {9, SCHEME_BARE, 1, 3, 0, INFINITY},
    {9, SCHEME_IOB2, 1, 40, 0, 30},          {9, SCHEME_BARE, 0.6f, 1000, 0, 30},
};

typedef struct {
    int32_t tags[MOST_TOKENS];
    double score, probability;
} Listed;

typedef struct {
    Kind kind;
    const Kernels *kernels;
    Arena arena;
    bool allowed[MOST_STATES * MOST_STATES];
    Parameter transitions;
    Crf crf;
    Matrix emissions;
    Listed *paths; /* those that are allowed, best first */
    int path_count;
    double log_z;
} Problem;

#define assert_near(found, wanted, tolerance)                                                                \
    do {                                                                                                     \
        if (!(fabs((double)(found) - (wanted)) <= (tolerance)))                                              \
            fail_msg("%s is %.9g, not %.9g", #found, (double)(found), (double)(wanted));                     \
    } while (0)

static Matrix random_matrix(Arena *arena, int rows, int columns, float spread, float offset) {
    static uint64_t draws;
    Matrix m = matrix_new(arena, rows, columns);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            matrix_row(m, r)[c] = offset + spread * (2 * random_uniform(1, draws++) - 1);
    return m;
}

/* The state before step t, where the last step leads into the edge. */
static int32_t state_before(const Problem *p, const int32_t *tags, int t) {
    return t == 0 || t > p->emissions.rows ? p->crf.tags : tags[t - 1];
}

static double score_of(const Problem *p, const int32_t *tags) {
    double score = 0;
    for (int t = 0; t <= p->emissions.rows; t++) {
        int32_t from = state_before(p, tags, t), to = state_before(p, tags, t + 1);
        if (!p->allowed[from * (p->crf.tags + 1) + to])
            return -INFINITY;
        score += matrix_row(p->transitions.value, from)[to];
        score += t < p->emissions.rows ? matrix_row(p->emissions, t)[to] : 0;
    }
    return score;
}

/* The log of a path's probability, plus log Z. */
static double log_odds(const Problem *p, const Listed *path) {
    double sum = p->kind.sharpness * path->score;
    for (int t = 0; t < p->emissions.rows; t++) {
        const float *row = matrix_row(p->emissions, t);
        double gap = 0;
        for (int tag = 0; tag < p->crf.tags; tag++)
            gap = fmax(gap, p->kind.sharpness * ((double)row[tag] - row[path->tags[t]]));
        sum += fmax(0, gap - p->kind.floor);
    }
    return sum;
}

static int by_falling_score(const void *a, const void *b) {
    double first = ((const Listed *)a)->score, second = ((const Listed *)b)->score;
    return (first < second) - (first > second);
}

static void list_paths(Problem *p) {
    int tags = p->crf.tags, all = (int)lround(pow(tags, p->emissions.rows));
    p->paths = ARENA_ARRAY(&p->arena, Listed, (size_t)all);
    p->path_count = 0;
    for (int number = 0; number < all; number++) {
        Listed *path = &p->paths[p->path_count];
        for (int t = 0, rest = number; t < p->emissions.rows; t++, rest /= tags)
            path->tags[t] = rest % tags;
        path->score = score_of(p, path->tags);
        p->path_count += isfinite(path->score) != 0;
    }
    qsort(p->paths, (size_t)p->path_count, sizeof *p->paths, by_falling_score);
    p->log_z = -INFINITY;
    for (int i = 0; i < p->path_count; i++) {
        double term = log_odds(p, &p->paths[i]);
        p->log_z = fmax(p->log_z, term) + log1p(exp(-fabs(p->log_z - term)));
    }
    for (int i = 0; i < p->path_count; i++)
        p->paths[i].probability = exp(log_odds(p, &p->paths[i]) - p->log_z);
}

static void pose(Problem *p, int tokens) {
    int32_t edge = p->kind.tags;
    TagSet set = {.scheme = p->kind.scheme};
    for (int32_t from = 0; from <= edge; from++)
        for (int32_t to = 0; to <= edge; to++)
            p->allowed[from * (edge + 1) + to] =
                tagset_allows(&set, from < edge ? from : EDGE_TAG, to < edge ? to : EDGE_TAG);
    p->transitions.value = random_matrix(&p->arena, edge + 1, edge + 1, 2, 0);
    p->transitions.gradient = matrix_new(&p->arena, edge + 1, edge + 1);
    p->crf = (Crf){.transitions = &p->transitions, .allowed = p->allowed, .tags = edge};
    p->emissions = random_matrix(&p->arena, tokens, edge, p->kind.spread, p->kind.offset);
    list_paths(p);
}

static void for_each_problem(void (*check)(Problem *p)) {
    for (int table = 0; kernels_available(table); table++)
        for (const Kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++)
            for (int round = 0; round < 3 * MOST_TOKENS; round++) {
                Problem p = {.kind = *kind, .kernels = kernels_available(table)};
                pose(&p, 1 + round % MOST_TOKENS);
                check(&p);
                arena_free(&p.arena);
            }
}

/* P(tokens start .. end have the same tags as in `tags`) */
static double chance_of(const Problem *p, const int32_t *tags, size_t start, size_t end) {
    double chance = 0;
    for (const Listed *path = p->paths; path < p->paths + p->path_count; path++)
        if (memcmp(path->tags + start, tags + start, (end - start) * sizeof *tags) == 0)
            chance += path->probability;
    return chance;
}

/* The rounding of a float that holds a path's score. */
static double score_rounding(const Problem *p) {
    return 1e-6 * MOST_TOKENS * (2 + p->kind.spread + fabsf(p->kind.offset));
}

static Path *decode(Problem *p, int wanted, size_t *count) {
    Decoder decoder;
    decoder_init(&decoder, p->kernels, &p->crf, p->kind.sharpness, (TagOptions){.confidences = true},
                 &p->arena);
    decoder_plan(&decoder, p->emissions.rows, &p->arena);
    Path *paths = decoder_new_paths(&decoder, (size_t)p->emissions.rows, (size_t)wanted, &p->arena);
    *count = decoder_run(&decoder, p->emissions, (Pin){.token = NO_ROW}, wanted, paths);
    return paths;
}

static void check_ranking(Problem *p) {
    static const int WANTED[] = {1, 2, 7, MOST_PATHS};
    size_t count, bytes = (size_t)p->emissions.rows * sizeof(int32_t);
    for (size_t w = 0; w < COUNT_OF(WANTED); w++) {
        const Path *paths = decode(p, WANTED[w], &count);
        assert_int_equal(count, MIN(WANTED[w], p->path_count));
        for (size_t i = 0; i < count; i++) {
            assert_near(score_of(p, paths[i].tags), p->paths[i].score, score_rounding(p));
            for (size_t other = 0; other < i; other++)
                assert_memory_not_equal(paths[i].tags, paths[other].tags, bytes);
        }
    }
}

static void check_confidences(Problem *p) {
    size_t count, tokens = (size_t)p->emissions.rows;
    const Path *paths = decode(p, 3, &count);
    for (const Path *path = paths; path < paths + count; path++) {
        assert_near(path->probability, chance_of(p, path->tags, 0, tokens), 1e-5);
        for (size_t start = 0; start < tokens; start++)
            for (size_t end = start + 1; end <= tokens; end++)
                assert_near(path_span_confidence(path, start, end), chance_of(p, path->tags, start, end),
                            1e-5);
    }
}

/* The gradients are the expected counts of emissions and transitions, less those of the gold path. */
static void check_loss(Problem *p) {
    p->kind.sharpness = 1; /* as in training */
    list_paths(p);
    const Listed *gold = &p->paths[p->path_count / 2];
    int tokens = p->emissions.rows, tags = p->crf.tags;
    double emitted[MOST_TOKENS + 1][MOST_STATES] = {}, passed[MOST_STATES][MOST_STATES] = {};
    for (const Listed *path = p->paths; path < p->paths + p->path_count; path++)
        for (int t = 0; t <= tokens; t++) {
            int32_t from = state_before(p, path->tags, t), to = state_before(p, path->tags, t + 1);
            emitted[t][to] += path->probability - (path == gold);
            passed[from][to] += path->probability - (path == gold);
        }

    CrfTape tape;
    float loss;
    int32_t starts[] = {0, tokens};
    crf_plan(&p->crf, &(Planner){.arena = &p->arena}, (Sentences){starts, 1}, &tape);
    Matrix d_emissions = crf_loss(&(Compute){.kernels = p->kernels, .team = SOLO}, &p->crf, &tape,
                                  p->emissions, gold->tags, 1, &loss);
    assert_near(loss, p->log_z - gold->score, score_rounding(p));
    for (int t = 0; t < tokens; t++)
        for (int tag = 0; tag < tags; tag++)
            assert_near(matrix_row(d_emissions, t)[tag], emitted[t][tag], 1e-5);
    for (int from = 0; from <= tags; from++)
        for (int to = 0; to <= tags; to++)
            assert_near(matrix_row(p->transitions.gradient, from)[to], passed[from][to], 2e-5);
}

static void best_paths_come_in_order(void **) {
    for_each_problem(check_ranking);
}

static void confidences_are_probabilities(void **) {
    for_each_problem(check_confidences);
}

static void loss_has_log_z_and_marginals(void **) {
    for_each_problem(check_loss);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(best_paths_come_in_order),
        cmocka_unit_test(confidences_are_probabilities),
        cmocka_unit_test(loss_has_log_z_and_marginals),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
