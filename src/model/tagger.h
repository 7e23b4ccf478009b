/* Tags documents with a model. It holds one thread's scratch memory and word cache. */
#pragma once

#include "base/arena.h"
#include "text/document.h"

typedef enum { PRECISION_FASTEST, PRECISION_INT8, PRECISION_FLOAT } Precision;

typedef struct {
    Precision precision;
    int batch;         /* the most sentences in a pass through the network; 0 for as many as fit */
    int n_best;        /* the most paths for a sentence; 0 is 1 */
    float recall_bias; /* taken off the score of O at every token */
    bool confidences;
} TagOptions;

typedef struct Tagger Tagger;

/* `peers` taggers, this one included, will work at once, and divide the cache memory among them. */
Status tagger_create(const tagline_model *model, const TagOptions *options, int peers, Tagger **tagger);

/* Gives each sentence its paths, in `arena`. They depend on nothing but the sentence's own block.
 * A call is most efficient with a few thousand tokens. */
Status tagger_tag(Tagger *tagger, Document *documents, size_t count, Arena *arena);

void tagger_free(Tagger *tagger);
