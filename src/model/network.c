#include "model/network.h"

#include <stdio.h>

static const bool *list_allowed(const TagSet *tags, Arena *arena) {
    int32_t edge = tagset_size(tags);
    bool *allowed = ARENA_ARRAY(arena, bool, (size_t)(edge + 1) * (size_t)(edge + 1)), *next = allowed;
    for (int32_t from = 0; allowed && from <= edge; from++)
        for (int32_t to = 0; to <= edge; to++)
            *next++ = (from < edge || to < edge) &&
                      tagset_allows(tags, from < edge ? from : EDGE_TAG, to < edge ? to : EDGE_TAG);
    return allowed;
}

static void define_language_models(Network *network, Parameters *table) {
    static const char *const NAMES[DIRECTIONS] = {"forward_lm", "backward_lm"};
    const Settings *settings = &network->settings;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        LanguageModel *model = &network->language_models[direction];
        highway_define(&model->highway, table, NAMES[direction], settings->char_hidden,
                       settings->highway_layers);
        model->output = linear_define(table, NAMES[direction], settings->char_hidden,
                                      vocabulary_rows(network->vocabulary, TABLE_TARGETS), 1, true);
    }
    if (settings->lm_weight == LM_WEIGHT_LEARNED)
        network->balance = parameters_add(table, "loss", "balance", 1, 2);
}

Status network_define(Network *network, Parameters *table, const Settings *settings,
                      const Vocabulary *vocabulary, const TagSet *tags, Arena *arena) {
    int size = tagset_size(tags), width = 2 * settings->word_hidden;
    *network = (Network){.settings = *settings,
                         .vocabulary = vocabulary,
                         .crf = {.allowed = list_allowed(tags, arena),
                                 .tags = size,
                                 .is_free = !settings->crf && tags->scheme == SCHEME_PLAIN}};
    embedder_define(&network->embedder, table, settings, vocabulary);
    for (int i = 0; i < settings->word_layers; i++) {
        char name[PARAMETER_NAME_CAPACITY];
        snprintf(name, sizeof name, "lstm.%d", i);
        lstm_define(&network->layers[i], table, name, i ? width : embedder_width(&network->embedder),
                    settings->word_hidden);
    }
    network->emissions = linear_define(table, "emissions", width, size, 1, true);
    if (settings->context)
        context_define(&network->context, table, width, settings->context, size);
    if (settings->crf)
        network->crf.transitions = parameters_add(table, "crf", "transitions", size + 1, size + 1);
    if (settings_have_lm(settings))
        define_language_models(network, table);
    return arena_status(arena);
}

void network_pack(Network *network, const Packer *packer) {
    embedder_pack(&network->embedder, packer);
    for (int i = 0; i < network->settings.word_layers; i++)
        lstm_pack(&network->layers[i], packer);
    linear_pack(&network->emissions, packer);
    context_pack(&network->context, packer);
}

Matrix network_new_projections(const Network *network, Arena *arena, int words) {
    return matrix_new(arena, words, linear_outputs(&network->layers[0].projection));
}

void network_plan(const Network *network, Planner *planner, const Batch *batch, Matrix projections,
                  Pass *pass) {
    const Settings *settings = &network->settings;
    pass->batch = *batch;
    if (batch->word_count)
        embedder_plan(&network->embedder, planner, settings, network->vocabulary, batch, &pass->embedder);
    Packing packing = packing_new(planner->arena, batch->sentences.starts, batch->sentences.count);
    for (int i = 0; i < settings->word_layers; i++) {
        pass->layers[i].projections =
            i ? network_new_projections(network, planner->arena, batch->tokens) : projections;
        pass->layers[i].states = matrix_new(planner->arena, batch->tokens, 2 * settings->word_hidden);
        pass->layers[i].dropout = dropout_plan(planner, settings->dropout);
        lstm_plan(&network->layers[i], planner, &packing, (LstmWiring){.inputs = i ? NULL : batch->word_rows},
                  &pass->layers[i].lstm);
    }
    pass->emissions = matrix_new(planner->arena, batch->tokens, network->crf.tags);
    if (settings->context)
        context_plan(&network->context, planner, batch->groups, &pass->context);
}

void network_forward(const Compute *on, const Network *network, const Pass *pass) {
    if (pass->batch.word_count) {
        embedder_forward(on, &network->embedder, &pass->embedder);
        linear_forward(
            on, &network->layers[0].projection, pass->embedder.features,
            matrix_rows(pass->layers[0].projections, pass->batch.first_word, pass->batch.word_count));
    }
    Matrix states = {0};
    for (int i = 0; i < network->settings.word_layers; i++) {
        if (i > 0)
            linear_forward(on, &network->layers[i].projection, states, pass->layers[i].projections);
        states = pass->layers[i].states;
        lstm_forward(on, &network->layers[i], &pass->layers[i].lstm, pass->layers[i].projections, states);
        dropout_apply(on, pass->layers[i].dropout, states, states);
    }
    linear_forward(on, &network->emissions, states, pass->emissions);
    if (network->settings.context)
        context_forward(on, &network->context, &pass->context, states, pass->emissions);
}
