/* Dropout. Its mask is a function of a key, so the backward is the same call, and nothing is stored. */
#pragma once

#include "base/random.h"
#include "kernels/compute.h"

typedef struct {
    float rate;
    uint64_t key;
} Dropout;

/* What every tape is made from. */
typedef struct {
    Arena *arena;
    const Kernels *kernels;
    int team_size;
    bool learns;  /* keep what the backward needs, and drop out */
    uint64_t key; /* moves on with each mask */
} Planner;

static inline Dropout dropout_plan(Planner *planner, float rate) {
    planner->key = random_at(planner->key, 0);
    return (Dropout){planner->learns ? rate : 0, random_at(planner->key, 1)};
}

/* Room that only a backward needs. */
static inline Matrix plan_for_backward(const Planner *planner, int rows, int columns) {
    return planner->learns ? matrix_new(planner->arena, rows, columns) : (Matrix){};
}

/* y may be x. */
static inline void dropout_apply(const Compute *on, Dropout dropout, Matrix x, Matrix y) {
    if (dropout.rate > 0)
        on->kernels->dropout(my_rows(on, x), my_rows(on, y), dropout.rate, dropout.key, my_first_row(on, x));
    else if (x.data != y.data)
        on->kernels->copy(my_rows(on, x), my_rows(on, y));
    compute_wait(on);
}
