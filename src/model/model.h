/* A trained model: immutable, and shared between threads. */
#pragma once

#include "model/network.h"
#include "model/tensor_file.h"
#include "text/features.h"
#include "text/tokeniser.h"

static constexpr int MOST_SPAN_BIAS = 4;

typedef struct {
    size_t documents, sentences, tokens;
} DataSize;

struct tagline_model {
    TagSet tags;
    FeatureSet features;
    Tokeniser tokeniser;
    Vocabulary vocabulary;
    Parameters parameters;
    Network network;
    float sharpness;         /* scales the scores for confidences, so that those match the dev data */
    float span_bias;         /* added to the score of every span when the best path is chosen */
    const char *label_field; /* the CoNLL-U fields that it predicts, or null */

    DataSize training, dev;
    tagline_epoch *epochs; /* the learning curve */
    size_t epoch_count;

    const char *path; /* of the file that it was loaded from, or null */
    TensorFile *file; /* that file, in which its tables and numbers lie */
    Arena arena;      /* the rest */
};

typedef struct tagline_model Model;

/* The epoch whose weights the model has, or null if none was finished. */
const tagline_epoch *model_best_epoch(const Model *model);

/* From the "about" of a model or a checkpoint. False if it is out of range. */
bool model_read_span_bias(const json_t *about, Model *model);

/* The same settings and training give the same bytes. */
Status model_write(const Model *model, Output *output);
Status model_save(const Model *model, const char *path);

/* Takes over the file, whatever the status. */
Status model_open(TensorFile *file, Model **model);
Status model_load(const char *path, Model **model);

void model_free(Model *model);
