/* The two character readers. Words are joined by a boundary symbol, with one at each end too. A word's
 * forward state is the one at the boundary after it, and its backward state the one at the boundary before
 * it. */
#pragma once

#include "model/batch.h"
#include "model/vocabulary.h"
#include "nn/embedding.h"
#include "nn/lstm.h"

typedef struct {
    Parameter *chars;
    Lstm lstm;
} Readers;

typedef struct {
    Lookup chars;
    Matrix projections, d_chars;
    LstmTape lstm;
    Matrix states; /* [words, the units of each direction] */
} ReadersTape;

void readers_define(Readers *readers, Parameters *table, const Settings *settings,
                    const Vocabulary *vocabulary);
void readers_plan(const Readers *readers, Planner *planner, const Settings *settings,
                  const Vocabulary *vocabulary, const Batch *batch, ReadersTape *tape);
void readers_forward(const Compute *on, const Readers *readers, const ReadersTape *tape);
void readers_backward(const Compute *on, const Readers *readers, const ReadersTape *tape, Matrix d_states);
