/* The joint loss of a batch, and its gradient by every parameter:
 *     tagging + weight * (forward_lm + backward_lm),  or  exp(-s1) tagging + s1 + exp(-s2) lm + s2.
 * The tagging loss is a mean per labelled sentence, and each language model's a mean per prediction. */
#pragma once

#include "model/network.h"

typedef struct {
    Pass pass;
    CrfTape crf;
    LanguageTape language_models[MOST_LANGUAGE_MODELS];
    float *tagging_losses;       /* by sentence, or by token without the CRF */
    Matrix d_states, d_embedded; /* the same, without word LSTMs */
} LossTape;

typedef struct {
    double tagging, language, joint;
    double next_word; /* the mean of the language models that predict words */
} Loss;

enum { MOST_LOOKUPS = 4 };

/* `planner` learns, and the batch was built on an empty index. */
Status loss_plan(const Network *network, Planner *planner, const Batch *batch, LossTape *tape);

/* Every member gets the loss. */
Loss loss_compute(const Compute *on, const Network *network, const LossTape *tape);

/* The lookups of the sparse parameters, whose other rows have no gradient. Returns their number. */
int loss_lookups(const LossTape *tape, const Lookup *lookups[MOST_LOOKUPS]);
