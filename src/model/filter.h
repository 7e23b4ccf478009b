/* A causal model's answers. Each is the likeliest tag under the CRF's forward distribution, P(tag | the steps
 * so far), so no later step changes it. */
#pragma once

#include "model/tagger.h"
#include "nn/crf.h"
#include "text/tagset.h"

typedef struct {
    const Kernels *kernels;
    const TagSet *tags;
    Chain chain;
    Lattice step;   /* of one step; the first row of `before` is the distribution so far */
    float *chances; /* [tags] of the answers */
    float *favours; /* [tags] exp(steering), by which the chances are weighed */
    float sharpness;
    bool has_segments;
    int32_t previous; /* the latest answer */
} Filter;

/* `steering` is as in Decoder. Without memory, the arena is marked as failed. */
void filter_init(Filter *filter, const Kernels *kernels, const tagline_model *model, const float *steering,
                 Arena *arena);

/* The next step starts a sequence. */
void filter_restart(Filter *filter);

/* Answers steps at .. at + emissions.rows of the path. Its spans are left open: see tagset_opened(). */
void filter_run(Filter *filter, Matrix emissions, Path *path, size_t at);
