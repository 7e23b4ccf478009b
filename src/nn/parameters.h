/* The one table of named parameters. It drives initialisation, the optimiser, saving and loading. */
#pragma once

#include "kernels/matrix.h"

enum { MOST_PARAMETERS = 256, PARAMETER_NAME_CAPACITY = 48 };

typedef struct {
    char name[PARAMETER_NAME_CAPACITY];
    Matrix value, gradient; /* without padding; their data is null until bound */
    size_t offset;          /* in an array of all the parameters */
    float spread;           /* starts uniform in [-spread, spread] */
    int forget_units;       /* if set, the bias of LSTM gates this wide, whose forget gate starts at 1 */
    bool is_sparse;         /* a step changes only the rows that it looked up */
} Parameter;

static inline size_t parameter_size(const Parameter *parameter) {
    return (size_t)parameter->value.rows * (size_t)parameter->value.columns;
}

typedef struct {
    Parameter items[MOST_PARAMETERS];
    int count;
    size_t size; /* floats in an array of them all */
} Parameters;

/* Adds "LAYER.PART", which starts as zeros. */
Parameter *parameters_add(Parameters *table, const char *layer, const char *part, int rows, int columns);

/* Points each parameter into arrays of table->size floats. `gradients` may be null. */
void parameters_bind(Parameters *table, float *values, float *gradients);

void parameters_initialise(const Parameters *table, uint64_t key);

bool parameters_are_finite(const Parameters *table);

/* Null if there is none of that name. */
const Parameter *parameters_find(const Parameters *table, const char *name);
