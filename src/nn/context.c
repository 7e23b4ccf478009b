#include "nn/context.h"

void context_define(Context *layer, Parameters *table, int inputs, int width, int tags) {
    layer->gates = linear_define(table, "context.gates", inputs, 2 * width + 1, 2, true);
    layer->projection = linear_define(table, "context.projection", width, tags, 1, false);
}

void context_pack(Context *layer, const Packer *packer) {
    linear_pack(&layer->gates, packer);
    linear_pack(&layer->projection, packer);
}

void context_plan(const Context *layer, const Planner *planner, const int32_t *groups, int tokens,
                  int group_count, ContextTape *tape) {
    int width = linear_inputs(&layer->projection);
    tape->groups = groups;
    tape->gates = matrix_new(planner->arena, tokens, 2 * width + 1);
    tape->sums = matrix_new(planner->arena, group_count, width + 1);
    tape->gated = matrix_new(planner->arena, tokens, width);
    tape->d_sums = plan_for_backward(planner, group_count, width + 1);
    tape->d_gated = plan_for_backward(planner, tokens, width + 1);
}

/* Zeros the rows of the tokens that are in no group, which the kernels pass over. */
static void clear_lone_tokens(const Compute *on, const ContextTape *tape, Matrix m) {
    on->kernels->clear_unlisted(my_rows(on, m), tape->groups + my_first_row(on, m));
}

void context_forward(const Compute *on, const Context *layer, const ContextTape *tape, Matrix states,
                     Matrix emissions) {
    linear_forward(on, &layer->gates, states, tape->gates);
    clear_lone_tokens(on, tape, tape->gated);
    on->kernels->context(tape->gates, tape->groups, team_share(&on->team, tape->sums.rows, 1), tape->sums,
                         tape->gated);
    compute_wait(on);
    linear_forward_add(on, &layer->projection, tape->gated, emissions);
}

void context_backward(const Compute *on, const Context *layer, const ContextTape *tape, Matrix states,
                      Matrix d_emissions, Matrix d_states) {
    linear_backward(on, &layer->projection, tape->gated, d_emissions,
                    matrix_columns(tape->d_gated, 0, tape->gated.columns));
    clear_lone_tokens(on, tape, tape->gates);
    on->kernels->context_backward(tape->gates, tape->groups, team_share(&on->team, tape->sums.rows, 1),
                                  tape->sums, tape->d_sums, tape->d_gated);
    compute_wait(on);
    linear_backward_add(on, &layer->gates, states, tape->gates, d_states);
}
