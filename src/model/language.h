/* A language model: a state that has read as far as a step predicts the next one in its direction, through a
 * highway stack of its own. It predicts the word by a softmax, or the standardised numbers by their squared
 * error. */
#pragma once

#include "model/embedder.h"

typedef enum { PREDICTS_WORDS, PREDICTS_NUMBERS, PREDICTION_COUNT } Prediction;

typedef struct {
    Prediction predicts;
    Direction direction;
    bool reads_chars; /* its states are a character reader's, and not the first word LSTM's */
    Highway highway;
    Linear output;
} LanguageModel;

typedef struct {
    HighwayTape highway;
    Matrix hidden, outputs, d_hidden;
    Matrix numbers;   /* the batch's own */
    int32_t *targets; /* [tokens]: rows of the table of targets, or of `numbers` */
    float *losses;    /* [tokens] */
} LanguageTape;

/* The first three members are already set. */
void language_define(LanguageModel *model, Parameters *table, const Settings *settings, int outputs);

/* states: [tokens, the units of each direction] */
void language_plan(const LanguageModel *model, Planner *planner, const Settings *settings,
                   const Vocabulary *vocabulary, const Batch *batch, Matrix states, LanguageTape *tape);

/* Returns the mean loss per token, and adds `weight` times its gradient to d_states. */
double language_loss(const Compute *on, const LanguageModel *model, const LanguageTape *tape, float weight,
                     Matrix d_states);
