#include "model/network.h"

#include <stdio.h>

/* A causal model cannot know that a span ends here, so it has only the opened tags. */
static bool allows(const TagSet *tags, bool is_causal, int32_t from, int32_t to) {
    if (!is_causal)
        return tagset_allows(tags, from, to);
    return to == tagset_opened(tags, to) && tagset_allows_opened(tags, from, to);
}

static const bool *list_allowed(const TagSet *tags, bool is_causal, Arena *arena) {
    int32_t edge = tagset_size(tags);
    bool *allowed = ARENA_ARRAY(arena, bool, (size_t)(edge + 1) * (size_t)(edge + 1)), *next = allowed;
    for (int32_t from = 0; allowed && from <= edge; from++)
        for (int32_t to = 0; to <= edge; to++)
            *next++ = (from < edge || to < edge) &&
                      allows(tags, is_causal, from < edge ? from : EDGE_TAG, to < edge ? to : EDGE_TAG);
    return allowed;
}

static void define_language_models(Network *network, Parameters *table, const FeatureSet *features) {
    const Settings *settings = &network->settings;
    int outputs[PREDICTION_COUNT] = {
        [PREDICTS_WORDS] = features->lacks_words ? 0 : vocabulary_rows(network->vocabulary, TABLE_TARGETS),
        [PREDICTS_NUMBERS] = settings->word_layers ? features->number_count : 0};
    for (Prediction predicts = 0; predicts < PREDICTION_COUNT; predicts++)
        for (int direction = 0; outputs[predicts] && direction < settings_directions(settings); direction++) {
            LanguageModel *model = &network->language_models[network->language_model_count++];
            *model = (LanguageModel){predicts, (Direction)direction,
                                     .reads_chars =
                                         predicts == PREDICTS_WORDS && settings_read_sentences(settings)};
            language_define(model, table, settings, outputs[predicts]);
        }
    if (settings->lm_weight == LM_WEIGHT_LEARNED && network->language_model_count)
        network->balance = parameters_add(table, "loss", "balance", 1, 2);
}

Status network_define(Network *network, Parameters *table, const Settings *settings,
                      const Vocabulary *vocabulary, const FeatureSet *features, const TagSet *tags,
                      Arena *arena) {
    int size = tagset_size(tags);
    *network = (Network){.settings = settings_suited(*settings, features),
                         .vocabulary = vocabulary,
                         .crf = {.allowed = list_allowed(tags, settings->causal, arena),
                                 .tags = size,
                                 .is_causal = settings->causal,
                                 .is_free = !settings->crf && tags->scheme == SCHEME_PLAIN}};
    settings = &network->settings;
    embedder_define(&network->embedder, table, settings, vocabulary, features);
    int width = embedder_width(&network->embedder);
    for (int i = 0; i < settings->word_layers; i++) {
        char name[PARAMETER_NAME_CAPACITY];
        snprintf(name, sizeof name, "lstm.%d", i);
        lstm_define(&network->layers[i], table, name, width, settings->word_hidden,
                    settings_directions(settings));
        width = lstm_outputs(&network->layers[i]);
    }
    network->emissions = linear_define(table, "emissions", width, size, 1, true);
    if (settings->context)
        context_define(&network->context, table, width, settings->context, size);
    if (settings->crf)
        network->crf.transitions = parameters_add(table, "crf", "transitions", size + 1, size + 1);
    if (settings_have_lm(settings))
        define_language_models(network, table, features);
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
    return matrix_new(arena, words, 4 * lstm_outputs(&network->layers[0]));
}

Matrix network_new_carried(const Network *network, Arena *arena) {
    return matrix_new(arena, 2 * network->settings.word_layers, network->settings.word_hidden);
}

void network_plan(const Network *network, Planner *planner, const Batch *batch, Matrix projections,
                  Matrix carried, Pass *pass) {
    const Settings *settings = &network->settings;
    pass->batch = *batch;
    if (batch->word_count) {
        embedder_plan(&network->embedder, planner, settings, network->vocabulary, batch, &pass->embedder);
        pass->states = pass->embedder.y;
    }
    Packing packing = packing_new(planner->arena, batch->sentences.starts, batch->sentences.count);
    for (int i = 0; i < settings->word_layers; i++) {
        LstmWiring wiring = {.inputs = i ? nullptr : batch->word_rows,
                             .carried = matrix_rows(carried, 2 * i, 2)};
        pass->layers[i].projections =
            i ? network_new_projections(network, planner->arena, batch->tokens) : projections;
        pass->states = pass->layers[i].states =
            matrix_new(planner->arena, batch->tokens, lstm_outputs(&network->layers[i]));
        pass->layers[i].dropout = dropout_plan(planner, settings->dropout);
        lstm_plan(&network->layers[i], planner, &packing, wiring, &pass->layers[i].lstm);
    }
    pass->emissions = matrix_new(planner->arena, batch->tokens, network->crf.tags);
    if (settings->context)
        context_plan(&network->context, planner, batch->groups, &pass->context);
}

void network_forward_embedded(const Compute *on, const Network *network, const Pass *pass) {
    const Batch *batch = &pass->batch;
    for (int i = 0; i < network->settings.word_layers; i++) {
        const Lstm *lstm = &network->layers[i];
        Matrix projections = pass->layers[i].projections, states = pass->layers[i].states;
        if (i > 0)
            linear_forward(on, &lstm->projection, pass->layers[i - 1].states, projections);
        else if (batch->word_count)
            linear_forward(on, &lstm->projection, pass->embedder.y,
                           matrix_rows(projections, batch->first_word, batch->word_count));
        lstm_forward(on, lstm, &pass->layers[i].lstm, projections, states);
        if (i > 0) /* a later layer adds to what it reads */
            on->kernels->add(my_rows(on, pass->layers[i - 1].states), 1, my_rows(on, states));
        dropout_apply(on, pass->layers[i].dropout, states, states);
    }
    linear_forward(on, &network->emissions, pass->states, pass->emissions);
    if (network->settings.context)
        context_forward(on, &network->context, &pass->context, pass->states, pass->emissions);
}

void network_forward(const Compute *on, const Network *network, const Pass *pass) {
    if (pass->batch.word_count)
        embedder_forward(on, &network->embedder, &pass->embedder);
    network_forward_embedded(on, network, pass);
}
