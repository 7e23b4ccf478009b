/* Tags documents with a model. It holds one thread's scratch memory and word cache. */
#pragma once

#include "base/arena.h"
#include "text/document.h"
#include "text/features.h"

typedef enum { PRECISION_FASTEST, PRECISION_INT8, PRECISION_FLOAT } Precision;

typedef struct {
    Precision precision;
    int batch;         /* the most sentences in a pass through the network; 0 for as many as fit */
    int n_best;        /* the most paths to list for a sentence; 0 gives the best, in no list */
    float recall_bias; /* taken off the score of O at every token */
    bool confidences;
} TagOptions;

typedef struct Tagger Tagger;

/* `peers` taggers, this one included, will work at once, and divide the cache memory among them. */
enum { NO_CACHE = 0 };
Status tagger_create(const tagline_model *model, const TagOptions *options, int peers, Tagger **tagger);

/* Gives each sentence its paths, in `arena`. They depend on nothing but the sentence's own block.
 * A call is most efficient with a few thousand tokens. */
Status tagger_tag(Tagger *tagger, Document *documents, size_t count, Arena *arena);

/* For a causal model. The steps go on from those of the last call, and answer the path from `at`, with opened
 * tags. */
Status tagger_follow(Tagger *tagger, const Token *steps, size_t count, Path *path, size_t at);
void tagger_restart(Tagger *tagger);

/* Takes all the memory that following one step at a time will need, and restarts. The tagger has NO_CACHE. */
Status tagger_reserve_step(Tagger *tagger, const FeatureSet *features);

void tagger_free(Tagger *tagger);
