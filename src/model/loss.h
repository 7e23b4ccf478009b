/* The joint loss of a batch, and its gradient by every parameter:
 *     tagging + weight * (forward_lm + backward_lm),  or  exp(-s1) tagging + s1 + exp(-s2) lm + s2.
 * The tagging loss is a mean per sentence, and each language model's a mean per prediction. */
#pragma once

#include "model/network.h"

typedef struct {
    HighwayTape highway;
    Matrix hidden, logits, d_hidden;
    int32_t *targets; /* [tokens] */
    float *losses;    /* [tokens] */
} LanguageModelTape;

typedef struct {
    Pass pass;
    CrfTape crf;
    LanguageModelTape language_models[DIRECTIONS];
    float *tagging_losses; /* by sentence, or by token without the CRF */
    Matrix d_states, d_features;
} LossTape;

typedef struct {
    double tagging, language, joint;
} Loss;

enum { MOST_LOOKUPS = 3 };

/* `planner` learns, and the batch was built on an empty index. */
Status loss_plan(const Network *network, Planner *planner, const Batch *batch, LossTape *tape);

/* Every member gets the loss. */
Loss loss_compute(const Compute *on, const Network *network, const LossTape *tape);

/* The lookups of the sparse parameters, whose other rows have no gradient. Returns their number. */
int loss_lookups(const LossTape *tape, const Lookup *lookups[MOST_LOOKUPS]);
