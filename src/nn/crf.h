/* A linear-chain CRF over emission scores, blind to where they came from.
 * A path's score is the sum of its emissions and its transitions, those from and to the edge included. */
#pragma once

#include "nn/dropout.h"
#include "nn/parameters.h"

typedef struct {
    Parameter *transitions; /* [tags + 1, tags + 1], the edge last; null for all zeros */
    const bool *allowed;    /* the same shape */
    int tags;
    bool is_causal; /* each token is answered from those up to it */
    bool is_free;   /* no transitions, and all are allowed: each token's tag is chosen alone */
} Crf;

/* The sentences of a batch: sentence i is rows starts[i] .. starts[i + 1]. */
typedef struct {
    const int32_t *starts;
    int count;
} Sentences;

typedef struct {
    Sentences sentences;
    Chain chain;
    Lattice lattice; /* the sentences' own, one after another */
} CrfTape;

Chain chain_new(Arena *arena, int tags, float sharpness);

/* Brings the chain up to date with the transitions. */
void crf_prepare(const Kernels *kernels, const Crf *crf, Chain chain);

/* Room for `sentences` sentences of `tokens` tokens in all. */
Lattice lattice_new(Arena *arena, int tokens, int sentences, int tags);

/* The part for sentence `index`, which is tokens first .. first + count. */
Lattice lattice_part(Lattice all, int index, int first, int count);

/* Puts all of before[0] on the edge. */
void lattice_start(const Kernels *kernels, Lattice lattice);

void crf_plan(const Crf *crf, const Planner *planner, Sentences sentences, CrfTape *tape);

/* losses[sentence] = log Z - score(gold) or, if causal, the sum of -log P(gold[t] | tokens up to t).
 * Replaces the transitions' gradient with scale * that of their sum, and returns the same for the emissions.
 */
Matrix crf_loss(const Compute *on, const Crf *crf, const CrfTape *tape, Matrix emissions, const int32_t *gold,
                float scale, float *losses);

enum { MOST_PATHS = 100 };

/* Writes up to `wanted` best paths, best first, and returns how many there are.
 * best: what the viterbi kernel left, [tokens, tags];  paths: [wanted, tokens] */
int crf_best_paths(const Kernels *kernels, const Chain *chain, Matrix best, int wanted, int32_t *paths);
