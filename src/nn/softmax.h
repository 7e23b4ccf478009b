/* The cross-entropy of a softmax over each row. A loss has no forward apart from its backward. */
#pragma once

#include "kernels/compute.h"

/* Writes each row's loss. The logits become scale * its gradient. */
static inline void softmax_loss(const Compute *on, Matrix logits, const int32_t *targets, float scale,
                                float *losses) {
    int first = my_first_row(on, logits);
    on->kernels->cross_entropy(my_rows(on, logits), targets + first, scale, losses + first);
    compute_wait(on);
}
