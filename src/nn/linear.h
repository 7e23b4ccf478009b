/* y = x W + b. Callers do not see whether W is read in place, as packed floats or as bytes.
 *
 * All layers follow the same rules. Every member of a team calls each forward and backward, which returns
 * when the whole result is there. They cannot fail, since a tape holds all the memory that they need. A
 * backward replaces its layer's gradients. */
#pragma once

#include "kernels/compute.h"
#include "nn/parameters.h"

typedef struct {
    Parameter *weight, *bias; /* [inputs, outputs] and [1, outputs]; the bias may be null */
    Panels panels;            /* the weight, once packed, for one thread at a time */
} Linear;

/* How to pack weights for tagging, and where. */
typedef struct {
    const Kernels *kernels;
    Arena *arena;
    bool in_bytes;
} Packer;

/* Glorot-uniform, as if the outputs were `parts` separate layers. */
Linear linear_define(Parameters *table, const char *name, int inputs, int outputs, int parts, bool has_bias);

static inline int linear_inputs(const Linear *layer) {
    return layer->weight->value.rows;
}

static inline int linear_outputs(const Linear *layer) {
    return layer->weight->value.columns;
}

/* Passes over a layer that was never defined. */
void linear_pack(Linear *layer, const Packer *packer);

/* x: [rows, inputs], y: [rows, outputs] */
void linear_forward(const Compute *on, const Linear *layer, Matrix x, Matrix y);

/* Writes dx, or adds to it. Its data is null if it is not wanted. */
void linear_backward(const Compute *on, const Linear *layer, Matrix x, Matrix dy, Matrix dx);
void linear_backward_add(const Compute *on, const Linear *layer, Matrix x, Matrix dy, Matrix dx);
