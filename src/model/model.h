/* A trained model: immutable, and shared between threads. */
#pragma once

#include "text/tagset.h"
#include "text/tokeniser.h"

struct tagline_model {
    TagSet tags;
    Tokeniser tokeniser;
    const char *label_field; /* the CoNLL-U fields that it predicts, or NULL */
    const char *path;        /* of the file that it was loaded from, or NULL */
    tagline_epoch *epochs;   /* the learning curve */
    size_t epoch_count;
};

typedef struct tagline_model Model;
