#include "nn/context.h"

void context_define(Context *layer, Parameters *table, int inputs, int width, int tags) {
    layer->gates = linear_define(table, "context.gates", inputs, 2 * width + 1, 2, true);
    layer->projection = linear_define(table, "context.projection", width, tags, 1, false);
}

void context_pack(Context *layer, const Packer *packer) {
    linear_pack(&layer->gates, packer);
    linear_pack(&layer->projection, packer);
}

void context_plan(const Context *layer, const Planner *planner, Groups groups, ContextTape *tape) {
    int inputs = linear_inputs(&layer->gates), width = linear_inputs(&layer->projection);
    *tape = (ContextTape){.groups = groups,
                          .states = matrix_new(planner->arena, groups.members, inputs),
                          .gates = matrix_new(planner->arena, groups.members, 2 * width + 1),
                          .sums = matrix_new(planner->arena, groups.count, width + 1),
                          .gated = matrix_new(planner->arena, groups.members, width),
                          .scores =
                              matrix_new(planner->arena, groups.members, linear_outputs(&layer->projection)),
                          .d_sums = plan_for_backward(planner, groups.count, width + 1),
                          .d_gated = plan_for_backward(planner, groups.members, width + 1),
                          .d_states = plan_for_backward(planner, groups.members, inputs)};
}

static void gather_members(const Compute *on, const ContextTape *tape, Matrix all, Matrix members) {
    on->kernels->fill(my_rows(on, members), 0);
    on->kernels->gather_add(all, tape->groups.tokens + my_first_row(on, members), 1, my_rows(on, members));
    compute_wait(on);
}

static void add_members(const Compute *on, const ContextTape *tape, Matrix members, Matrix all) {
    on->kernels->scatter_add(my_rows(on, members), tape->groups.tokens + my_first_row(on, members), 1, all);
    compute_wait(on);
}

void context_forward(const Compute *on, const Context *layer, const ContextTape *tape, Matrix states,
                     Matrix emissions) {
    gather_members(on, tape, states, tape->states);
    linear_forward(on, &layer->gates, tape->states, tape->gates);
    on->kernels->context(tape->gates, tape->groups.groups, team_share(&on->team, tape->groups.count, 1),
                         tape->sums, tape->gated);
    compute_wait(on);
    linear_forward(on, &layer->projection, tape->gated, tape->scores);
    add_members(on, tape, tape->scores, emissions);
}

void context_backward(const Compute *on, const Context *layer, const ContextTape *tape, Matrix d_emissions,
                      Matrix d_states) {
    gather_members(on, tape, d_emissions, tape->scores);
    linear_backward(on, &layer->projection, tape->gated, tape->scores,
                    matrix_columns(tape->d_gated, 0, tape->gated.columns));
    on->kernels->context_backward(tape->gates, tape->groups.groups,
                                  team_share(&on->team, tape->groups.count, 1), tape->sums, tape->d_sums,
                                  tape->d_gated);
    compute_wait(on);
    linear_backward(on, &layer->gates, tape->states, tape->gates, tape->d_states);
    add_members(on, tape, tape->d_states, d_states);
}
