/* A training run on a few sentences, set up with a tiny network and stopped before its first step. */
#pragma once

#include <stdlib.h>
#include <unistd.h>

#include "api/options.h"
#include "train/run.h"
#include "unit.h"

static const char TINY_CORPUS[] = "-DOCSTART- O\n\nAda B-PER\nLi I-PER\nsaw O\nOslo B-LOC\n. O\n\nOslo "
                                  "B-LOC\n\nli B-PER\nsaw O\nAda B-PER\n\n"
                                  "-DOCSTART- O\n\nZoë B-PER\nleft O\nSan B-LOC\nJuan I-LOC\nBay I-LOC\nfor "
                                  "O\nOslo B-LOC\n. O\n\nZoë B-PER\nsaw O\n";
static const char TINY_VECTORS[] = "oslo 0.5 -0.2 0.1\nbay 0.3 0.3 -0.9\nsaw -0.1 0.8 0.4\n";

typedef struct {
    char corpus[32], vectors[32];
    const char *path;
    Options *options;
    TrainJob job;
    Run run;
    WordIndex index;
    Arena scratch;
    LossTape tape;
} TinyRun;

static inline void tiny_write(char path[32], const char *text) {
    snprintf(path, 32, "/tmp/tagline-XXXXXX");
    int file = mkstemp(path);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    close(file);
}

/* `settings` is names and values between spaces. */
static inline void tiny_set(Options *options, const char *settings) {
    char name[32], value[32];
    for (int used; sscanf(settings, "%31s %31s%n", name, value, &used) == 2; settings += used)
        assert_int_equal(tagline_options_set(options, name, value), TAGLINE_OK);
}

static inline TinyRun *tiny_run_on(const char *corpus, const char *settings, bool has_vectors) {
    TinyRun *tiny = calloc(1, sizeof *tiny);
    tiny_write(tiny->corpus, corpus);
    tiny_write(tiny->vectors, TINY_VECTORS);
    tiny->path = tiny->corpus;
    tiny->options = tagline_options_new();
    tiny_set(tiny->options,
             "char-embedding 3 char-hidden 4 word-embedding 3 word-hidden 3 min-count 2 batch 100");
    tiny_set(tiny->options, settings);
    tiny->job = (TrainJob){.paths = &tiny->path,
                           .path_count = 1,
                           .dev = "none",
                           .vectors = has_vectors ? tiny->vectors : nullptr,
                           .read = tiny->options->read,
                           .settings = tiny->options->settings};
    tiny->run = (Run){.job = &tiny->job, .kernels = kernels_available(0)};
    assert_int_equal(run_set_up(&tiny->run), TAGLINE_OK);
    batches_shuffle(&tiny->run.batches, &tiny->run.model->network.settings, 1);
    return tiny;
}

static inline TinyRun *tiny_run_new(const char *settings, bool has_vectors) {
    return tiny_run_on(TINY_CORPUS, settings, has_vectors);
}

/* Plans one step on the whole corpus, always with the same dropout masks. */
static inline void tiny_run_plan(TinyRun *tiny, int team_size) {
    const Network *network = &tiny->run.model->network;
    const Excerpt *excerpts;
    int count = batches_get(&tiny->run.batches, 0, &excerpts);
    Batch batch;
    arena_reset(&tiny->scratch);
    word_index_clear(&tiny->index);
    memset(tiny->run.optimiser.gradients, 0, tiny->run.optimiser.size * sizeof(float));
    assert_int_equal(batch_build(&tiny->index, &network->settings, excerpts, count, &tiny->scratch, &batch),
                     TAGLINE_OK);
    Planner planner = {&tiny->scratch, tiny->run.kernels, team_size, .learns = true, .key = 7};
    assert_int_equal(loss_plan(network, &planner, &batch, &tiny->tape), TAGLINE_OK);
}

static inline double tiny_run_loss(TinyRun *tiny) {
    Compute on = compute_solo(tiny->run.kernels);
    tiny_run_plan(tiny, 1);
    return loss_compute(&on, &tiny->run.model->network, &tiny->tape).joint;
}

static inline void tiny_run_free(TinyRun *tiny) {
    unlink(tiny->corpus);
    unlink(tiny->vectors);
    word_index_free(&tiny->index);
    arena_free(&tiny->scratch);
    run_free(&tiny->run);
    tagline_options_free(tiny->options);
    free(tiny);
}
