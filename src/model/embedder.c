#include "model/embedder.h"

#include "model/spelling.h"

void embedder_define(Embedder *embedder, Parameters *table, const Settings *settings,
                     const Vocabulary *vocabulary, const FeatureSet *features) {
    /* On top of pretrained vectors, the trained rows are corrections, and start at zero. */
    int pretrained = vocabulary->vectors.width,
        word_width = pretrained ? pretrained : settings->word_embedding;
    *embedder = (Embedder){.widths = {[INPUT_WORD] = features->lacks_words ? 0 : word_width,
                                      [INPUT_AFFIXES] = settings->affix_embedding,
                                      [INPUT_CHARS] = settings_directions(settings) * settings->char_hidden,
                                      [INPUT_FEATURES] = settings->feature_embedding}};
    if (!features->lacks_words)
        embedder->words = embedding_define(table, "words", vocabulary_rows(vocabulary, TABLE_WORDS),
                                           word_width, pretrained ? 0 : 1);
    if (settings->affix_embedding)
        embedder->affixes = embedding_define(table, "affixes", vocabulary_rows(vocabulary, TABLE_AFFIXES),
                                             settings->affix_embedding, 1.0f / AFFIXES_PER_WORD);
    if (settings->char_hidden) {
        readers_define(&embedder->readers, table, settings, vocabulary);
        highway_define(&embedder->highway, table, "tagging", embedder->widths[INPUT_CHARS],
                       settings->highway_layers);
    }
    if (settings->feature_embedding)
        feature_layer_define(&embedder->features, table, settings, vocabulary, features);
}

void embedder_pack(Embedder *embedder, const Packer *packer) {
    lstm_pack(&embedder->readers.lstm, packer);
    highway_pack(&embedder->highway, packer);
    feature_layer_pack(&embedder->features, packer);
}

static int first_column(const Embedder *embedder, WordInput input) {
    int column = 0;
    for (WordInput earlier = 0; earlier < input; earlier++)
        column += embedder->widths[earlier];
    return column;
}

int embedder_width(const Embedder *embedder) {
    return first_column(embedder, INPUT_COUNT);
}

Matrix embedder_input(const Embedder *embedder, Matrix y, WordInput input) {
    return matrix_columns(y, first_column(embedder, input), embedder->widths[input]);
}

/* A word has its pretrained vector, its trained row, or their sum. With neither, it is the unknown word. */
static Lookup plan_words(Planner *planner, const Settings *settings, const Vocabulary *vocabulary,
                         const Batch *batch) {
    int32_t *trained = ARENA_ARRAY(planner->arena, int32_t, (size_t)batch->word_count);
    int32_t *fixed = ARENA_ARRAY(planner->arena, int32_t, (size_t)batch->word_count);
    Dropout whole = dropout_plan(planner, settings->word_dropout);
    string_table_warm(&vocabulary->vectors.words, &batch->words->folded, sizeof(Word),
                      (size_t)batch->word_count);
    for (int i = 0; !planner->arena->failed && i < batch->word_count; i++) {
        Word word = batch->words[i];
        bool is_dropped = random_uniform(whole.key, (uint64_t)i) < whole.rate;
        fixed[i] = is_dropped ? NO_ROW : vocabulary_vector(vocabulary, word.spelling, word.folded);
        trained[i] = is_dropped ? UNKNOWN_ROW : vocabulary_row(vocabulary, TABLE_WORDS, word.folded);
        if (trained[i] == UNKNOWN_ROW && fixed[i] != NO_ROW)
            trained[i] = NO_ROW;
    }
    const Vectors *vectors = &vocabulary->vectors;
    return (Lookup){.rows = trained,
                    .per_row = 1,
                    .fixed_rows = fixed,
                    .fixed = {BUFFER_ITEMS(&vectors->values, int8_t), BUFFER_ITEMS(&vectors->scales, float)},
                    .dropout = dropout_plan(planner, settings->input_dropout)};
}

static Lookup plan_affixes(Planner *planner, const Settings *settings, const Vocabulary *vocabulary,
                           const Batch *batch) {
    int32_t *rows = ARENA_ARRAY(planner->arena, int32_t, (size_t)batch->word_count * AFFIXES_PER_WORD);
    for (int i = 0; rows && i < batch->word_count; i++) {
        Affixes affixes;
        affixes_of(batch->words[i].spelling, batch->words[i].folded, &affixes);
        for (int j = 0; j < AFFIXES_PER_WORD; j++)
            rows[i * AFFIXES_PER_WORD + j] =
                affixes.keys[j].size ? vocabulary_row(vocabulary, TABLE_AFFIXES, affixes.keys[j]) : NO_ROW;
    }
    return (Lookup){
        .rows = rows, .per_row = AFFIXES_PER_WORD, .dropout = dropout_plan(planner, settings->input_dropout)};
}

void embedder_plan(const Embedder *embedder, Planner *planner, const Settings *settings,
                   const Vocabulary *vocabulary, const Batch *batch, EmbedderTape *tape) {
    *tape = (EmbedderTape){.y = matrix_new(planner->arena, batch->word_count, embedder_width(embedder))};
    if (embedder->widths[INPUT_WORD]) {
        tape->words = plan_words(planner, settings, vocabulary, batch);
        tape->words.table = embedder->words;
        tape->words.y = embedder_input(embedder, tape->y, INPUT_WORD);
    }
    if (embedder->widths[INPUT_AFFIXES]) {
        tape->affixes = plan_affixes(planner, settings, vocabulary, batch);
        tape->affixes.table = embedder->affixes;
        tape->affixes.y = embedder_input(embedder, tape->y, INPUT_AFFIXES);
    }
    if (embedder->widths[INPUT_CHARS]) {
        readers_plan(&embedder->readers, planner, settings, vocabulary, batch, &tape->readers);
        highway_plan(&embedder->highway, planner, settings->input_dropout, tape->readers.states,
                     embedder_input(embedder, tape->y, INPUT_CHARS), &tape->highway);
    }
    if (embedder->widths[INPUT_FEATURES])
        feature_layer_plan(&embedder->features, planner, settings, vocabulary, batch,
                           embedder_input(embedder, tape->y, INPUT_FEATURES), &tape->features);
}

void embedder_forward(const Compute *on, const Embedder *embedder, const EmbedderTape *tape) {
    if (embedder->widths[INPUT_WORD])
        embedding_forward(on, &tape->words);
    if (embedder->widths[INPUT_AFFIXES])
        embedding_forward(on, &tape->affixes);
    if (embedder->widths[INPUT_CHARS]) {
        readers_forward(on, &embedder->readers, &tape->readers);
        highway_forward(on, &embedder->highway, &tape->highway);
    }
    if (embedder->widths[INPUT_FEATURES])
        feature_layer_forward(on, &embedder->features, &tape->features);
}

void embedder_backward(const Compute *on, const Embedder *embedder, const EmbedderTape *tape, Matrix dy) {
    if (embedder->widths[INPUT_WORD])
        embedding_backward(on, &tape->words, embedder_input(embedder, dy, INPUT_WORD));
    if (embedder->widths[INPUT_AFFIXES])
        embedding_backward(on, &tape->affixes, embedder_input(embedder, dy, INPUT_AFFIXES));
    if (embedder->widths[INPUT_CHARS])
        highway_backward(on, &embedder->highway, &tape->highway, embedder_input(embedder, dy, INPUT_CHARS));
    if (embedder->widths[INPUT_FEATURES])
        feature_layer_backward(on, &embedder->features, &tape->features,
                               embedder_input(embedder, dy, INPUT_FEATURES));
}
