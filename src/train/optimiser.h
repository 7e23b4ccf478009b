/* Gradient clipping, the update rules, the schedule and the moving average of the weights. */
#pragma once

#include "model/loss.h"

/* Arrays over all the parameters, in the table's order. */
typedef enum {
    STATE_WEIGHTS,
    STATE_BEST,     /* those of the best epoch so far */
    STATE_MOMENTUM, /* SGD's velocity, or AdamW's mean */
    STATE_SQUARES,  /* AdamW's */
    STATE_AVERAGE,
    STATE_COUNT,
} State;

/* Consecutive floats that a step changes: a piece of a dense parameter, or a row of a sparse one. */
typedef struct {
    size_t offset;
    int count;
    float squares; /* of its gradient */
} Segment;

typedef struct {
    const Settings *settings;
    size_t size;
    float *states[STATE_COUNT]; /* Null where the settings need none */
    float *gradients;
    int64_t steps;
    Buffer segments; /* Segment[]: the dense ones, then this step's sparse ones */
    size_t dense_count;
} Optimiser;

/* Binds the parameters to the optimiser's weights and gradients, which start as zeros. */
Status optimiser_init(Optimiser *optimiser, Parameters *parameters, const Settings *settings, Arena *arena);

/* Counts a step, and lists the rows that it will touch. */
Status optimiser_plan(Optimiser *optimiser, const LossTape *tape, Arena *scratch);

/* False, with no weight changed, if the gradient is not finite. */
bool optimiser_step(const Compute *on, const Optimiser *optimiser, double rate);

/* Takes the weights into the average, for the part of the run between `before` and `now`. */
void optimiser_average(const Compute *on, const Optimiser *optimiser, double before, double now);

/* What a model would get now: the average if there is one, else the weights. */
float *optimiser_result(const Optimiser *optimiser);

/* `progress` is the share of the run that is done. */
double scheduled_rate(const Settings *settings, double progress);

void optimiser_free(Optimiser *optimiser);
