/* A step's features as one vector: highway(standardised numbers W + b + the sum of its symbols' rows). */
#pragma once

#include "model/batch.h"
#include "model/vocabulary.h"
#include "nn/embedding.h"
#include "nn/highway.h"

typedef struct {
    Linear numbers;     /* undefined without numbers */
    Parameter *symbols; /* Null without symbols */
    Highway highway;
} FeatureLayer;

typedef struct {
    const float **written;      /* [steps] the numbers as they were given */
    Matrix statistics, numbers; /* [2, numbers] and [steps, numbers] */
    Lookup symbols;
    Matrix sum;
    HighwayTape highway;
} FeatureTape;

void feature_layer_define(FeatureLayer *layer, Parameters *table, const Settings *settings,
                          const Vocabulary *vocabulary, const FeatureSet *features);
void feature_layer_pack(FeatureLayer *layer, const Packer *packer);

/* y: [steps, settings->feature_embedding] */
void feature_layer_plan(const FeatureLayer *layer, Planner *planner, const Settings *settings,
                        const Vocabulary *vocabulary, const Batch *batch, Matrix y, FeatureTape *tape);
void feature_layer_forward(const Compute *on, const FeatureLayer *layer, const FeatureTape *tape);

/* Overwrites dy. */
void feature_layer_backward(const Compute *on, const FeatureLayer *layer, const FeatureTape *tape, Matrix dy);
