#include "model/feature_layer.h"

/* With fewer numbers than this, each one's rounding to a byte would show, and floats cost little. */
enum { FEWEST_NUMBERS_IN_BYTES = 64 };

void feature_layer_define(FeatureLayer *layer, Parameters *table, const Settings *settings,
                          const Vocabulary *vocabulary, const FeatureSet *features) {
    int width = settings->feature_embedding;
    if (features->number_count)
        layer->numbers = linear_define(table, "numbers", features->number_count, width, 1, true);
    if (features->has_symbols)
        layer->symbols =
            embedding_define(table, "symbols", vocabulary_rows(vocabulary, TABLE_SYMBOLS), width, 0.5f);
    highway_define(&layer->highway, table, "features", width, settings->highway_layers);
}

void feature_layer_pack(FeatureLayer *layer, const Packer *packer) {
    Packer for_numbers = *packer;
    for_numbers.in_bytes &=
        layer->numbers.weight && linear_inputs(&layer->numbers) >= FEWEST_NUMBERS_IN_BYTES;
    linear_pack(&layer->numbers, &for_numbers);
    highway_pack(&layer->highway, packer);
}

static Lookup plan_symbols(Planner *planner, const Settings *settings, const Vocabulary *vocabulary,
                           const Batch *batch) {
    size_t most = 0;
    for (int t = 0; t < batch->tokens; t++)
        most = MAX(most, batch->features[t]->symbol_count);
    int32_t *rows = ARENA_ARRAY(planner->arena, int32_t, (size_t)batch->tokens * most);
    Dropout whole = dropout_plan(planner, settings->word_dropout);
    for (size_t t = 0, at = 0; rows && t < (size_t)batch->tokens; t++) {
        const Features *step = batch->features[t];
        for (size_t i = 0; i < most; i++, at++)
            rows[at] = i >= step->symbol_count ? NO_ROW
                       : random_uniform(whole.key, at) < whole.rate
                           ? UNKNOWN_ROW
                           : vocabulary_row(vocabulary, TABLE_SYMBOLS, step->symbols[i]);
    }
    return (Lookup){.rows = rows, .per_row = (int)most};
}

void feature_layer_plan(const FeatureLayer *layer, Planner *planner, const Settings *settings,
                        const Vocabulary *vocabulary, const Batch *batch, Matrix y, FeatureTape *tape) {
    *tape = (FeatureTape){.sum = matrix_new(planner->arena, batch->tokens, y.columns)};
    if (layer->numbers.weight) {
        int count = linear_inputs(&layer->numbers);
        tape->statistics = (Matrix){BUFFER_ITEMS(&vocabulary->statistics, float), 2, count, count};
        tape->numbers = matrix_new(planner->arena, batch->tokens, count);
        tape->written = ARENA_ARRAY(planner->arena, const float *, (size_t)batch->tokens);
        for (int t = 0; tape->written && t < batch->tokens; t++)
            tape->written[t] = batch->features[t]->numbers;
    }
    if (layer->symbols) {
        tape->symbols = plan_symbols(planner, settings, vocabulary, batch);
        tape->symbols.table = layer->symbols;
        tape->symbols.y = tape->sum;
        tape->symbols.adds = layer->numbers.weight != nullptr;
    }
    highway_plan(&layer->highway, planner, settings->input_dropout, tape->sum, y, &tape->highway);
}

void feature_layer_forward(const Compute *on, const FeatureLayer *layer, const FeatureTape *tape) {
    if (layer->numbers.weight) {
        on->kernels->standardise(tape->written + my_first_row(on, tape->numbers), tape->statistics,
                                 my_rows(on, tape->numbers));
        compute_wait(on);
        linear_forward(on, &layer->numbers, tape->numbers, tape->sum);
    }
    if (layer->symbols)
        embedding_forward(on, &tape->symbols);
    highway_forward(on, &layer->highway, &tape->highway);
}

void feature_layer_backward(const Compute *on, const FeatureLayer *layer, const FeatureTape *tape,
                            Matrix dy) {
    highway_backward(on, &layer->highway, &tape->highway, dy);
    if (layer->numbers.weight)
        linear_backward(on, &layer->numbers, tape->numbers, dy, (Matrix){});
    if (layer->symbols)
        embedding_backward(on, &tape->symbols, dy);
}
