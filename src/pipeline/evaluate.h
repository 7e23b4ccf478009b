/* Tags a labelled file on threads, and scores the result. */
#pragma once

#include "model/tagger.h"
#include "text/mistakes.h"
#include "text/reader.h"

typedef struct {
    ReadOptions read;
    TagOptions tag;
    const Listener *listener;
    int threads; /* 0 for all */
    bool is_strict;
} EvaluateOptions;

/* Adds to `scores` and, unless it is null, to `mistakes`. */
Status evaluate(const tagline_model *model, const char *path, const EvaluateOptions *options, Scores *scores,
                Mistakes *mistakes);
