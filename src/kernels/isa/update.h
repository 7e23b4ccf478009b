/* The optimisers' steps. */
#pragma once

#include "kernels/isa/vector.h"
#include "kernels/kernels.h"

static float sum_squares(const float *x, int count) {
    Vec sums[4] = {};
    int whole = count - count % (4 * LANES);
    for (int at = 0; at < whole; at += 4 * LANES)
        UNROLLED for (int i = 0; i < 4; i++) sums[i] =
            mul_add(load(x + at + i * LANES), load(x + at + i * LANES), sums[i]);
    FOR_VECTORS (at, n, count - whole)
        sums[0] = mul_add(load_n(x + whole + at, n), load_n(x + whole + at, n), sums[0]);
    return lanes_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

/* velocity = momentum velocity + gradient;  x -= rate (velocity + decay x) */
static void sgd(const Update *update, const float *gradient, float *velocity, float *x, int count) {
    Update u = *update;
    FOR_VECTORS (at, n, count) {
        Vec v = u.momentum * load_n(velocity + at, n) + u.gradient_scale * load_n(gradient + at, n);
        store_n(velocity + at, v, n);
        store_n(x + at, (1 - u.rate * u.weight_decay) * load_n(x + at, n) - u.rate * v, n);
    }
}

/* x -= rate (mean / (sqrt(corrected square) + 1e-8) + decay x). The mean starts at zero uncorrected,
 * which is a short warm-up, and is right for rows that only some steps touch. */
static void adamw(const Update *update, const float *gradient, float *mean, float *square, float *x,
                  int count) {
    Update u = *update;
    FOR_VECTORS (at, n, count) {
        Vec g = u.gradient_scale * load_n(gradient + at, n);
        Vec m = u.momentum * load_n(mean + at, n) + (1 - u.momentum) * g;
        Vec s = u.square_decay * load_n(square + at, n) + (1 - u.square_decay) * g * g;
        store_n(mean + at, m, n);
        store_n(square + at, s, n);
        Vec step = m / (root(s * u.square_correction) + 1e-8f);
        store_n(x + at, (1 - u.rate * u.weight_decay) * load_n(x + at, n) - u.rate * step, n);
    }
}

/* average += share (x - average) */
static void blend(const float *x, float share, float *average, int count) {
    FOR_VECTORS (at, n, count) {
        Vec old = load_n(average + at, n);
        store_n(average + at, mul_add(splat(share), load_n(x + at, n) - old, old), n);
    }
}
