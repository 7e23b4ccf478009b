/* Rewrites a corpus. Its answers go through the same writers as a model's predictions. */
#pragma once

#include "base/output.h"
#include "text/reader.h"

/* Documents are dealt to the folds in turn. With no folds, all are written. */
typedef struct {
    int index, count; /* the fold, from 0 */
    bool is_inverted; /* all documents but the fold's */
} Fold;

typedef struct {
    const char *path;
    ReadOptions read;
    Format to;     /* FORMAT_BY_NAME to follow the input's */
    Scheme scheme; /* SCHEME_PLAIN if none was asked for */
    Fold fold;
    Destination output;
    const Listener *listener;
} ConvertJob;

Status convert_run(const ConvertJob *job);
