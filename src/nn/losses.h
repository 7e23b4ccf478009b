/* Losses of each row on its own. A loss has no forward apart from its backward: each writes the rows' losses,
 * and turns the outputs into scale * their gradient. */
#pragma once

#include "kernels/compute.h"

/* The cross-entropy of a softmax. */
static inline void softmax_loss(const Compute *on, Matrix logits, const int32_t *targets, float scale,
                                float *losses) {
    int first = my_first_row(on, logits);
    on->kernels->cross_entropy(my_rows(on, logits), targets + first, scale, losses + first);
    compute_wait(on);
}

/* The mean squared difference from table[targets[row]], or 0 for NO_ROW. */
static inline void squared_loss(const Compute *on, Matrix outputs, Matrix table, const int32_t *targets,
                                float scale, float *losses) {
    int first = my_first_row(on, outputs);
    on->kernels->squared_error(my_rows(on, outputs), table, targets + first, scale, losses + first);
    compute_wait(on);
}

static inline double sum_of_losses(const float *losses, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += losses[i];
    return sum;
}
