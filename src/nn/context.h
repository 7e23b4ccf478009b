/* Document context. A token's state gives a value, a weight and a gate. The token takes the weighted mean of
 * the values of the other tokens in its group, gates it, and adds a projection of it to its emissions. */
#pragma once

#include "nn/dropout.h"
#include "nn/linear.h"

typedef struct {
    Linear gates;      /* state -> [value, gate, weight] */
    Linear projection; /* gated mean -> emissions */
} Context;

/* The tokens of a batch that are in a group of two or more. The others get nothing, and cost nothing. */
typedef struct {
    const int32_t *tokens, *groups; /* [members] */
    int members, count;
} Groups;

typedef struct {
    Groups groups;
    Matrix states, gates, sums, gated, scores; /* a row for each member, but sums for each group */
    Matrix d_sums, d_gated, d_states;
} ContextTape;

void context_define(Context *layer, Parameters *table, int inputs, int width, int tags);
void context_pack(Context *layer, const Packer *packer);
void context_plan(const Context *layer, const Planner *planner, Groups groups, ContextTape *tape);

/* Adds to the emissions.  states: [tokens, inputs], emissions: [tokens, tags] */
void context_forward(const Compute *on, const Context *layer, const ContextTape *tape, Matrix states,
                     Matrix emissions);

/* Adds to d_states. */
void context_backward(const Compute *on, const Context *layer, const ContextTape *tape, Matrix d_emissions,
                      Matrix d_states);
