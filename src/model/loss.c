#include "model/loss.h"

#include <math.h>

#include "nn/softmax.h"

/* One reader's columns of the states, or of their gradient. */
static Matrix reader_columns(const Network *network, Matrix states, Direction direction) {
    return matrix_columns(states, (int)direction * network->settings.char_hidden,
                          network->settings.char_hidden);
}

static void list_targets(const Network *network, const Batch *batch, Direction direction, int32_t *targets) {
    const int32_t *starts = batch->sentences.starts;
    for (int i = 0; i < batch->sentences.count; i++)
        for (int t = starts[i]; t < starts[i + 1]; t++) {
            int next = direction == FORWARD ? t + 1 : t - 1;
            bool is_edge = next < starts[i] || next >= starts[i + 1];
            targets[t] = is_edge
                             ? EDGE_ROW
                             : vocabulary_row(network->vocabulary, TABLE_TARGETS, batch->words[next].folded);
        }
}

static void plan_language_model(const Network *network, Planner *planner, const Pass *pass,
                                Direction direction, LanguageModelTape *tape) {
    const LanguageModel *model = &network->language_models[direction];
    int tokens = pass->batch.tokens;
    tape->hidden = matrix_new(planner->arena, tokens, network->settings.char_hidden);
    tape->d_hidden = matrix_new(planner->arena, tokens, network->settings.char_hidden);
    tape->logits = matrix_new(planner->arena, tokens, linear_outputs(&model->output));
    tape->losses = ARENA_ARRAY(planner->arena, float, (size_t)tokens);
    tape->targets = ARENA_ARRAY(planner->arena, int32_t, (size_t)tokens);
    if (tape->targets)
        list_targets(network, &pass->batch, direction, tape->targets);
    highway_plan(&model->highway, planner, network->settings.input_dropout,
                 reader_columns(network, pass->embedder.readers.states, direction), tape->hidden,
                 &tape->highway);
}

Status loss_plan(const Network *network, Planner *planner, const Batch *batch, LossTape *tape) {
    Arena *arena = planner->arena;
    network_plan(network, planner, batch, network_new_projections(network, arena, batch->word_count),
                 &tape->pass);
    if (network->settings.crf)
        crf_plan(&network->crf, planner, batch->sentences, &tape->crf);
    for (Direction direction = 0; direction < DIRECTIONS && settings_have_lm(&network->settings); direction++)
        plan_language_model(network, planner, &tape->pass, direction, &tape->language_models[direction]);
    tape->tagging_losses = ARENA_ARRAY(arena, float, (size_t)batch->tokens);
    tape->d_states = matrix_new(arena, batch->tokens, 2 * network->settings.word_hidden);
    tape->d_features = matrix_new(arena, batch->word_count, embedder_width(&network->embedder));
    return arena_status(arena);
}

int loss_lookups(const LossTape *tape, const Lookup *lookups[MOST_LOOKUPS]) {
    const EmbedderTape *embedder = &tape->pass.embedder;
    const Lookup *all[MOST_LOOKUPS] = {&embedder->words, &embedder->affixes, &embedder->readers.chars};
    int count = 0;
    for (int i = 0; i < MOST_LOOKUPS; i++)
        if (all[i]->table)
            lookups[count++] = all[i];
    return count;
}

static double sum_of(const float *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* Returns the tagging loss, and sets d_emissions to `weight` times its gradient. */
static double tagging_loss(const Compute *on, const Network *network, const LossTape *tape, float weight,
                           Matrix *d_emissions) {
    const Batch *batch = &tape->pass.batch;
    float scale = weight / (float)batch->sentences.count;
    *d_emissions = tape->pass.emissions;
    if (network->settings.crf)
        *d_emissions = crf_loss(on, &network->crf, &tape->crf, tape->pass.emissions, batch->gold, scale,
                                tape->tagging_losses);
    else
        softmax_loss(on, tape->pass.emissions, batch->gold, scale, tape->tagging_losses);
    return sum_of(tape->tagging_losses, network->settings.crf ? batch->sentences.count : batch->tokens) /
           batch->sentences.count;
}

/* Returns one language model's loss, and adds `weight` times its gradient to d_states. */
static double language_loss(const Compute *on, const LanguageModel *model, const LanguageModelTape *tape,
                            float weight, Matrix d_states) {
    int predictions = tape->logits.rows;
    highway_forward(on, &model->highway, &tape->highway);
    linear_forward(on, &model->output, tape->hidden, tape->logits);
    softmax_loss(on, tape->logits, tape->targets, weight / (float)predictions, tape->losses);
    linear_backward(on, &model->output, tape->hidden, tape->logits, tape->d_hidden);
    highway_backward(on, &model->highway, &tape->highway, tape->d_hidden);
    on->kernels->add(my_rows(on, tape->d_hidden), 1, my_rows(on, d_states));
    compute_wait(on);
    return sum_of(tape->losses, predictions) / predictions;
}

/* From the emissions back to tape->d_features. Each layer's projections give way to their gradient. */
static void word_layers_backward(const Compute *on, const Network *network, const LossTape *tape,
                                 Matrix d_emissions) {
    const Pass *pass = &tape->pass;
    int top = network->settings.word_layers - 1;
    linear_backward(on, &network->emissions, pass->layers[top].states, d_emissions, tape->d_states);
    if (network->settings.context)
        context_backward(on, &network->context, &pass->context, d_emissions, tape->d_states);
    for (int i = top; i >= 0; i--) {
        Matrix d_projections = pass->layers[i].projections;
        dropout_apply(on, pass->layers[i].dropout, tape->d_states, tape->d_states);
        lstm_backward(on, &network->layers[i], &pass->layers[i].lstm, tape->d_states, d_projections);
        linear_backward(on, &network->layers[i].projection,
                        i ? pass->layers[i - 1].states : pass->embedder.features, d_projections,
                        i ? tape->d_states : tape->d_features);
    }
}

Loss loss_compute(const Compute *on, const Network *network, const LossTape *tape) {
    const float *s = network->balance ? network->balance->value.data : NULL;
    float tagging_weight = s ? expf(-s[0]) : 1,
          language_weight = s ? expf(-s[1]) : network->settings.lm_weight;
    Matrix d_emissions, d_read = embedder_input(&network->embedder, tape->d_features, INPUT_CHARS);

    network_forward(on, network, &tape->pass);
    Loss loss = {.tagging = tagging_loss(on, network, tape, tagging_weight, &d_emissions)};
    word_layers_backward(on, network, tape, d_emissions);
    embedder_backward(on, &network->embedder, &tape->pass.embedder, tape->d_features);
    for (Direction direction = 0; direction < DIRECTIONS && settings_have_lm(&network->settings); direction++)
        loss.language +=
            language_loss(on, &network->language_models[direction], &tape->language_models[direction],
                          language_weight, reader_columns(network, d_read, direction));
    if (network->settings.char_hidden)
        readers_backward(on, &network->embedder.readers, &tape->pass.embedder.readers, d_read);

    loss.joint = tagging_weight * loss.tagging + language_weight * loss.language + (s ? s[0] + s[1] : 0);
    if (s && compute_leads(on)) {
        network->balance->gradient.data[0] = (float)(1 - tagging_weight * loss.tagging);
        network->balance->gradient.data[1] = (float)(1 - language_weight * loss.language);
    }
    compute_wait(on);
    return loss;
}
