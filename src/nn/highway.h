/* A stack of highway layers, with dropout before, between and after them.
 * Each is y = g * relu(t) + (1 - g) * x, with g = sigmoid(a) and [a, t] = x W + b. */
#pragma once

#include "nn/dropout.h"
#include "nn/linear.h"

enum { MOST_HIGHWAY_LAYERS = 16 };

typedef struct {
    Linear layers[MOST_HIGHWAY_LAYERS];
    int depth;
} Highway;

typedef struct {
    Matrix x;
    Matrix levels[MOST_HIGHWAY_LAYERS + 1]; /* each layer's input, after its dropout; then y */
    Dropout dropouts[MOST_HIGHWAY_LAYERS + 1];
    Matrix gates[MOST_HIGHWAY_LAYERS];
} HighwayTape;

void highway_define(Highway *stack, Parameters *table, const char *name, int width, int depth);
void highway_pack(Highway *stack, const Packer *packer);

/* x, y: [rows, width] */
void highway_plan(const Highway *stack, Planner *planner, float dropout, Matrix x, Matrix y,
                  HighwayTape *tape);
void highway_forward(const Compute *on, const Highway *stack, const HighwayTape *tape);

/* d comes in as dy, and leaves as dx. */
void highway_backward(const Compute *on, const Highway *stack, const HighwayTape *tape, Matrix d);
