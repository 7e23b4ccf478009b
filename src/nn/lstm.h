/* The one LSTM routine, for characters and for words, in training and in tagging.
 * It takes ready input projections, by row number, so a projection can be shared or cached. */
#pragma once

#include "nn/dropout.h"
#include "nn/linear.h"
#include "nn/packing.h"

/* A pair of LSTMs that read the same inputs in opposite directions, or the forward one alone.
 * Their gates are in the order i, f, g, o. */
typedef struct {
    Linear projection;            /* inputs -> [forward gates, backward gates]; the caller applies it */
    Linear recurrent[DIRECTIONS]; /* units -> gates */
    int units, directions;
} Lstm;

/* For each position, its row of the projections, and the row of the outputs that takes its state, or NO_ROW.
 * Null stands for the position's own number. */
typedef struct {
    const int32_t *inputs, *outputs[DIRECTIONS];
    /* If set, [2, units]: the hidden state and the cell that a lone forward sequence goes on from. */
    Matrix carried;
} LstmWiring;

typedef struct {
    const int32_t *input_rows, *output_rows;  /* [packed rows] */
    Matrix gates, hidden_before, cell_before; /* [packed rows, ...], kept for the backward */
    Linear recurrent;
    Panels transposed;
} LstmDirectionTape;

typedef struct {
    Packing packing;
    LstmDirectionTape directions[DIRECTIONS];
    Matrix hidden, cell, gates; /* each member's running state */
    Matrix carried;
    bool learns, shares_inputs;
} LstmTape;

void lstm_define(Lstm *lstm, Parameters *table, const char *name, int inputs, int units, int directions);

static inline int lstm_outputs(const Lstm *lstm) {
    return lstm->directions * lstm->units;
}

void lstm_pack(Lstm *lstm, const Packer *packer);
void lstm_plan(const Lstm *lstm, const Planner *planner, const Packing *packing, LstmWiring wiring,
               LstmTape *tape);

/* projections: [any, 4 * outputs], y: [any, outputs], with the forward state first */
void lstm_forward(const Compute *on, const Lstm *lstm, const LstmTape *tape, Matrix projections, Matrix y);

/* d_projections may be the projections themselves, which are no longer needed. */
void lstm_backward(const Compute *on, const Lstm *lstm, const LstmTape *tape, Matrix dy,
                   Matrix d_projections);
