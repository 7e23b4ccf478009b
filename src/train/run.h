/* One training run: what it was asked, and all that it holds. */
#pragma once

#include <stdio.h>

#include "model/tag_all.h"
#include "train/batches.h"
#include "train/optimiser.h"
#include "train/unlabelled.h"

/* Paths are null where not given. */
typedef struct {
    const char *const *paths;
    size_t path_count;
    const char *dev, *unlabelled, *vectors, *init, *log, *output;
    bool resume;
    ReadOptions read;
    SettingChoices settings;
    int threads;
    Listener listener;
} TrainJob;

typedef struct {
    const TrainJob *job;
    const Kernels *kernels;
    Model *model;
    Model *origin; /* the model of --init */
    TrainingData data;
    Unlabelled unlabelled;
    Batches batches;
    Optimiser optimiser;
    BulkTagger dev_tagger;

    const char *checkpoint, *partial; /* Null unless the model goes to a file */
    struct {
        uint64_t training, dev, unlabelled, vectors, origin;
    } fingerprints;
    FILE *log;

    struct {
        size_t allowed, lasting; /* bytes: all that the process may use, and the part that no step frees */
    } memory;

    double started;       /* when this process began its first epoch */
    size_t epochs_before; /* those that a checkpoint brought */
    Arena arena;
} Run;

/* Trains, and saves the model if the job has an output. `model` may be null. */
Status train(const TrainJob *job, Model **model);

/* Reads the data, and makes a model with its first weights, the batches and the optimiser. */
Status run_set_up(Run *run);
void run_free(Run *run);

/* One pass over the training data. Fills in the epoch's loss, perplexity and speed. */
Status run_epoch(Run *run, tagline_epoch *result);

/* Tags the dev split's first `documents` with the model's present weights. */
Status run_tag_dev(Run *run, size_t documents, bool confidences, const char *stage);

typedef struct {
    double score; /* NaN without dev data */
    int span_bias;
} DevScore;

/* Scores the weights that would be kept now, with the span bias that serves them best. */
Status run_score_dev(Run *run, DevScore *result);

/* Sets model->sharpness so that on the dev split, predictions are right as often as their confidence says. */
Status run_calibrate(Run *run);
