#include "model/language.h"

#include "nn/losses.h"

void language_define(LanguageModel *model, Parameters *table, const Settings *settings, int outputs) {
    static const char *const NAMES[PREDICTION_COUNT][DIRECTIONS] = {{"forward_lm", "backward_lm"},
                                                                    {"next_numbers", "previous_numbers"}};
    const char *name = NAMES[model->predicts][model->direction];
    int units = model->reads_chars ? settings->char_hidden : settings->word_hidden;
    highway_define(&model->highway, table, name, units, settings->highway_layers);
    model->output = linear_define(table, name, units, outputs, 1, true);
}

/* The model's own direction of the states, or of their gradient. */
static Matrix own_columns(const LanguageModel *model, Matrix states) {
    int units = linear_inputs(&model->output);
    return matrix_columns(states, (int)model->direction * units, units);
}

static void list_targets(const LanguageModel *model, const Vocabulary *vocabulary, const Batch *batch,
                         int32_t *targets) {
    const int32_t *starts = batch->sentences.starts;
    for (int i = 0; i < batch->sentences.count; i++)
        for (int t = starts[i]; t < starts[i + 1]; t++) {
            int next = model->direction == FORWARD ? t + 1 : t - 1;
            bool is_edge = next < starts[i] || next >= starts[i + 1];
            if (model->predicts == PREDICTS_NUMBERS)
                targets[t] = is_edge ? NO_ROW : next;
            else
                targets[t] = is_edge
                                 ? EDGE_ROW
                                 : vocabulary_row(vocabulary, TABLE_TARGETS, batch_word(batch, next).folded);
        }
}

void language_plan(const LanguageModel *model, Planner *planner, const Settings *settings,
                   const Vocabulary *vocabulary, const Batch *batch, Matrix states, LanguageTape *tape) {
    int tokens = batch->tokens, units = linear_inputs(&model->output);
    tape->hidden = matrix_new(planner->arena, tokens, units);
    tape->d_hidden = matrix_new(planner->arena, tokens, units);
    tape->outputs = matrix_new(planner->arena, tokens, linear_outputs(&model->output));
    tape->losses = ARENA_ARRAY(planner->arena, float, (size_t)tokens);
    tape->targets = ARENA_ARRAY(planner->arena, int32_t, (size_t)tokens);
    if (tape->targets)
        list_targets(model, vocabulary, batch, tape->targets);
    highway_plan(&model->highway, planner, settings->input_dropout, own_columns(model, states), tape->hidden,
                 &tape->highway);
}

double language_loss(const Compute *on, const LanguageModel *model, const LanguageTape *tape, float weight,
                     Matrix d_states) {
    int tokens = tape->outputs.rows;
    highway_forward(on, &model->highway, &tape->highway);
    linear_forward(on, &model->output, tape->hidden, tape->outputs);
    if (model->predicts == PREDICTS_WORDS)
        softmax_loss(on, tape->outputs, tape->targets, weight / (float)tokens, tape->losses);
    else
        squared_loss(on, tape->outputs, tape->numbers, tape->targets, weight / (float)tokens, tape->losses);
    linear_backward(on, &model->output, tape->hidden, tape->outputs, tape->d_hidden);
    highway_backward(on, &model->highway, &tape->highway, tape->d_hidden);
    on->kernels->add(my_rows(on, tape->d_hidden), 1, my_rows(on, own_columns(model, d_states)));
    compute_wait(on);
    return sum_of_losses(tape->losses, tokens) / tokens;
}
