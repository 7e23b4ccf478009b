#include "model/loss.h"

#include <math.h>

#include "nn/losses.h"

Status loss_plan(const Network *network, Planner *planner, const Batch *batch, LossTape *tape) {
    Arena *arena = planner->arena;
    const Pass *pass = &tape->pass;
    network_plan(network, planner, batch, network_new_projections(network, arena, batch->word_count),
                 (Matrix){}, &tape->pass);
    if (network->settings.crf)
        crf_plan(&network->crf, planner, batch->labelled, &tape->crf);
    for (int i = 0; i < network->language_model_count; i++) {
        const LanguageModel *model = &network->language_models[i];
        tape->language_models[i].numbers = pass->embedder.features.numbers;
        language_plan(model, planner, &network->settings, network->vocabulary, batch,
                      model->reads_chars ? pass->embedder.readers.states : pass->layers[0].states,
                      &tape->language_models[i]);
    }
    tape->tagging_losses = ARENA_ARRAY(arena, float, (size_t)batch->tokens);
    tape->d_embedded = matrix_new(arena, batch->word_count, embedder_width(&network->embedder));
    tape->d_states = network->settings.word_layers ? matrix_new(arena, batch->tokens, pass->states.columns)
                                                   : tape->d_embedded;
    return arena_status(arena);
}

int loss_lookups(const LossTape *tape, const Lookup *lookups[MOST_LOOKUPS]) {
    const EmbedderTape *embedder = &tape->pass.embedder;
    const Lookup *all[MOST_LOOKUPS] = {&embedder->words, &embedder->affixes, &embedder->readers.chars,
                                       &embedder->features.symbols};
    int count = 0;
    for (int i = 0; i < MOST_LOOKUPS; i++)
        if (all[i]->table)
            lookups[count++] = all[i];
    return count;
}

/* Returns the tagging loss. The emissions become `weight` times its gradient. */
static double tagging_loss(const Compute *on, const Network *network, const LossTape *tape, float weight) {
    const Batch *batch = &tape->pass.batch;
    int sentences = batch->labelled.count, tokens = batch->labelled.starts[sentences];
    float scale = weight / (float)MAX(sentences, 1);
    Matrix labelled = matrix_rows(tape->pass.emissions, 0, tokens);
    on->kernels->fill(my_rows(on, matrix_rows(tape->pass.emissions, tokens, batch->tokens - tokens)), 0);
    if (network->settings.crf) {
        Matrix gradient =
            crf_loss(on, &network->crf, &tape->crf, labelled, batch->gold, scale, tape->tagging_losses);
        on->kernels->copy(my_rows(on, gradient), my_rows(on, labelled));
        compute_wait(on);
    } else {
        softmax_loss(on, labelled, batch->gold, scale, tape->tagging_losses);
    }
    return sum_of_losses(tape->tagging_losses, network->settings.crf ? sentences : tokens) /
           MAX(sentences, 1);
}

/* Adds the language models on the readers, or those on the first word LSTM, to `loss` and to d_states. */
static void add_language_losses(const Compute *on, const Network *network, const LossTape *tape,
                                bool reads_chars, float weight, Matrix d_states, Loss *loss) {
    for (int i = 0; i < network->language_model_count; i++) {
        const LanguageModel *model = &network->language_models[i];
        if (model->reads_chars != reads_chars)
            continue;
        double own = language_loss(on, model, &tape->language_models[i], weight, d_states);
        loss->language += own;
        loss->next_word +=
            model->predicts == PREDICTS_WORDS ? own / settings_directions(&network->settings) : 0;
    }
}

/* From the emissions' gradient back to that of the top states. */
static void emissions_backward(const Compute *on, const Network *network, const LossTape *tape) {
    const Pass *pass = &tape->pass;
    linear_backward(on, &network->emissions, pass->states, pass->emissions, tape->d_states);
    if (network->settings.context)
        context_backward(on, &network->context, &pass->context, pass->emissions, tape->d_states);
}

/* From d_states back to the layer's input. Its projections give way to their gradient. */
static void layer_backward(const Compute *on, const Network *network, const LossTape *tape, int i) {
    const Pass *pass = &tape->pass;
    Matrix d_projections = pass->layers[i].projections;
    dropout_apply(on, pass->layers[i].dropout, tape->d_states, tape->d_states);
    lstm_backward(on, &network->layers[i], &pass->layers[i].lstm, tape->d_states, d_projections);
    if (i > 0)
        linear_backward_add(on, &network->layers[i].projection, pass->layers[i - 1].states, d_projections,
                            tape->d_states);
    else
        linear_backward(on, &network->layers[i].projection, pass->embedder.y, d_projections,
                        tape->d_embedded);
}

/* Adversarial training (Miyato et al., 2017): moves each embedded word the way that raises the tagging loss
 * fastest. */
static void push_inputs(const Compute *on, const Network *network, const LossTape *tape) {
    Compute probe = *on;
    probe.skips_weights = true;
    network_forward_embedded(on, network, &tape->pass);
    tagging_loss(on, network, tape, 1);
    emissions_backward(&probe, network, tape);
    for (int i = network->settings.word_layers - 1; i >= 0; i--)
        layer_backward(&probe, network, tape, i);
    on->kernels->push(my_rows(on, tape->d_embedded), network->settings.adversary,
                      my_rows(on, tape->pass.embedder.y));
    compute_wait(on);
}

Loss loss_compute(const Compute *on, const Network *network, const LossTape *tape) {
    const float *s = network->balance ? network->balance->value.data : nullptr;
    float tagging_weight = s ? expf(-s[0]) : 1,
          language_weight = s ? expf(-s[1]) : network->settings.lm_weight;
    Matrix d_read = embedder_input(&network->embedder, tape->d_embedded, INPUT_CHARS);

    embedder_forward(on, &network->embedder, &tape->pass.embedder);
    if (network->settings.adversary > 0)
        push_inputs(on, network, tape);
    network_forward_embedded(on, network, &tape->pass);
    Loss loss = {.tagging = tagging_loss(on, network, tape, tagging_weight)};
    emissions_backward(on, network, tape);
    for (int i = network->settings.word_layers - 1; i >= 0; i--) {
        if (i == 0)
            add_language_losses(on, network, tape, false, language_weight, tape->d_states, &loss);
        layer_backward(on, network, tape, i);
    }
    embedder_backward(on, &network->embedder, &tape->pass.embedder, tape->d_embedded);
    add_language_losses(on, network, tape, true, language_weight, d_read, &loss);
    if (network->settings.char_hidden)
        readers_backward(on, &network->embedder.readers, &tape->pass.embedder.readers, d_read);

    /* A step without labels says nothing of the tagging loss's size. */
    bool has_labels = tape->pass.batch.labelled.count > 0;
    loss.joint = tagging_weight * loss.tagging + language_weight * loss.language +
                 (s ? (has_labels ? s[0] : 0) + s[1] : 0);
    if (s && compute_leads(on)) {
        network->balance->gradient.data[0] = (float)(has_labels - tagging_weight * loss.tagging);
        network->balance->gradient.data[1] = (float)(1 - language_weight * loss.language);
    }
    compute_wait(on);
    return loss;
}
