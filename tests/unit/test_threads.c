/* The number of threads changes no bit of any result. This also runs under ThreadSanitizer. */
#include <limits.h>
#include <xxhash.h>

#include "tiny_run.h"

/* Wide enough that members get columns of their own, and no multiple of a vector. */
#define WIDE "char-embedding 18 char-hidden 19 word-embedding 35 word-hidden 21 epochs 2 "
static const char *const SHAPES[] = {
    WIDE "preset paper lm-weight learned word-layers 2 highway-layers 2",
    WIDE "preset paper crf off char-dropout 0",
    WIDE "preset fast affix-embedding 17 context 18",
    WIDE "preset fast causal on lm-weight 1 word-layers 2",
    WIDE "preset accurate word-hidden 51 word-layers 2", /* wide enough for products in 16 bits */
};

/* Documents of uneven sentences, in which every other word is one of a few, and the rest of `variety`. */
static TinyRun *run_on_made_up_text(int sentences, uint64_t variety, const char *settings) {
    static const char *const TAGS[] = {"O", "B-PER", "O", "B-LOC"};
    Buffer text = {};
    for (uint64_t s = 0, token = 0; s < (uint64_t)sentences; s++) {
        buffer_printf(&text, s % 7 ? "\n" : "\n-DOCSTART- O\n\n");
        for (uint64_t length = 1 + random_at(1, s) % 9; length > 0; length--, token++) {
            unsigned word = (unsigned)(random_at(2, token) % (token % 2 ? 20 : variety));
            buffer_printf(&text, "w%x %s\n", word, TAGS[word % COUNT_OF(TAGS)]);
        }
    }
    buffer_add_char(&text, '\0');
    TinyRun *tiny = tiny_run_on(text.data, settings, false);
    buffer_free(&text);
    return tiny;
}

static void differentiate(const Team *team, void *context) {
    TinyRun *tiny = context;
    float *room = malloc(SHORT_ROOM * sizeof *room);
    loss_compute(&(Compute){tiny->run.kernels, *team, .room = room}, &tiny->run.model->network, &tiny->tape);
    free(room);
}

static void take_a_step(const Team *team, void *context) {
    const Run *run = &((TinyRun *)context)->run;
    differentiate(team, context);
    optimiser_step(&(Compute){.kernels = run->kernels, .team = *team}, &run->optimiser, 0.5);
    optimiser_average(&(Compute){.kernels = run->kernels, .team = *team}, &run->optimiser, 0.4, 0.5);
}

static uint64_t hash_of(const TinyRun *tiny, const float *numbers) {
    return XXH3_64bits(numbers, tiny->run.optimiser.size * sizeof(float));
}

typedef struct {
    uint64_t gradients, weights;
} Hashes;

static Hashes learn_in_a_team(const char *settings, int size) {
    TinyRun *tiny = run_on_made_up_text(60, 100, settings);
    Optimiser *optimiser = &tiny->run.optimiser;
    uint64_t first_weights = hash_of(tiny, optimiser_result(optimiser));
    tiny_run_plan(tiny, size);
    assert_int_equal(optimiser_plan(optimiser, &tiny->tape, &tiny->scratch), TAGLINE_OK);
    team_run(size, take_a_step, tiny);
    tiny_run_plan(tiny, size);
    team_run(size, differentiate, tiny);
    Hashes hashes = {hash_of(tiny, optimiser->gradients), hash_of(tiny, optimiser_result(optimiser))};
    assert_int_not_equal(hashes.weights, first_weights);
    tiny_run_free(tiny);
    return hashes;
}

static void a_team_learns_what_one_thread_does(void **) {
    static const int SIZES[] = {2, 3, 5, 8};
    for (size_t shape = 0; shape < COUNT_OF(SHAPES); shape++) {
        Hashes alone = learn_in_a_team(SHAPES[shape], 1);
        for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
            Hashes together = learn_in_a_team(SHAPES[shape], SIZES[i]);
            assert_int_equal(together.weights, alone.weights);
            assert_int_equal(together.gradients, alone.gradients);
        }
    }
}

enum { READERS = 8 };

typedef struct {
    tagline_model *model;
    const char *path;
    Buffer outputs[READERS];
    Status statuses[READERS];
} Shared;

static int collect(const char *bytes, size_t size, void *output) {
    buffer_add(output, bytes, size);
    return 0;
}

static void tag_the_file(const Team *team, void *context) {
    Shared *shared = context;
    Options options = {.read.format = FORMAT_COLUMNS, .to = FORMAT_JSONL, .threads = 1 + team->rank % 2};
    tagline_options_write_to(&options, collect, &shared->outputs[team->rank], false);
    shared->statuses[team->rank] = tagline_tag_files(shared->model, &shared->path, 1, &options);
}

/* The whole of training, on all cores, and then the public interface from eight threads. */
static void eight_threads_share_a_model(void **) {
    TinyRun *tiny = run_on_made_up_text(300, 100, "preset fast batch 10 epochs 4 rate 0.05");
    TinyRun *longer = run_on_made_up_text(4000, 100, "preset fast"); /* its file is read in pieces */
    Shared alone = {.path = longer->path};
    assert_int_equal(tagline_train(&tiny->path, 1, tiny->options, &alone.model), TAGLINE_OK);
    Shared together = alone;
    team_run(READERS, tag_the_file, &together);
    tag_the_file(&SOLO, &alone);
    Slice expected = buffer_slice(&alone.outputs[0]);
    assert_non_null(memmem(expected.data, expected.size, "confidence", strlen("confidence")));
    for (int i = 0; i < READERS; i++) {
        assert_int_equal(together.statuses[i], TAGLINE_OK);
        assert_true(slice_equal(buffer_slice(&together.outputs[i]), expected));
        buffer_free(&together.outputs[i]);
    }
    buffer_free(&alone.outputs[0]);
    tagline_model_free(alone.model);
    tiny_run_free(longer);
    tiny_run_free(tiny);
}

static uint64_t hash_of_predictions(TinyRun *tiny, Precision precision, int peers) {
    Corpus *corpus = &tiny->run.data.corpus;
    Tagger *tagger;
    TagOptions options = {.precision = precision, .confidences = true};
    assert_int_equal(tagger_create(tiny->run.model, &options, peers, &tagger), TAGLINE_OK);
    assert_int_equal(tagger_tag(tagger, corpus->documents, corpus->document_count, &tiny->scratch),
                     TAGLINE_OK);
    tagger_free(tagger);
    uint64_t hash = 0;
    for (const Document *d = corpus->documents; d < corpus->documents + corpus->document_count; d++)
        for (const Sentence *s = d->sentences; s < d->sentences + d->sentence_count; s++) {
            hash = XXH3_64bits_withSeed(s->paths->tags, s->token_count * sizeof(int32_t), hash);
            hash = XXH3_64bits_withSeed(s->paths->confidence, s->token_count * sizeof(float), hash);
        }
    return hash;
}

/* Among very many peers, a tagger's word cache holds one pass, so 7,500 distinct words flush it often. */
static void a_small_share_of_the_cache_changes_nothing(void **) {
    TinyRun *tiny = run_on_made_up_text(3000, UINT_MAX, "preset fast");
    for (Precision precision = PRECISION_INT8; precision <= PRECISION_FLOAT; precision++)
        assert_int_equal(hash_of_predictions(tiny, precision, INT_MAX),
                         hash_of_predictions(tiny, precision, 1));
    tiny_run_free(tiny);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_team_learns_what_one_thread_does),
        cmocka_unit_test(eight_threads_share_a_model),
        cmocka_unit_test(a_small_share_of_the_cache_changes_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
