/* An evaluation as one self-contained HTML page, without scripts. */
#pragma once

#include "text/mistakes.h"

typedef struct {
    const Scores *scores;
    const Mistakes *mistakes;
    const char *data_path, *model_path; /* only their last parts are shown; the model's may be null */
    const tagline_epoch *epochs;        /* may be none */
    size_t epoch_count;
} Page;

Status page_print(const Page *page, Buffer *out);
