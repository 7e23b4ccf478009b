/* Reads files, tags them on several threads, and writes the results in order, in bounded memory. */
#pragma once

#include "base/output.h"
#include "model/model.h"
#include "model/tagger.h"
#include "text/reader.h"

typedef struct {
    const Model *model;
    const char *const *paths;
    size_t path_count;
    ReadOptions read;
    TagOptions tag;
    Format to; /* FORMAT_BY_NAME for whatever suits each input */
    float min_confidence;
    int threads;
    Destination output;
    const Listener *listener;
} PipelineJob;

/* What came before a bad record is written before its error is returned. */
Status pipeline_run(const PipelineJob *job);
