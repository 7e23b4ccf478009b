/* The one network: embedder -> word LSTMs -> emissions (+ document context) -> CRF, with language models on
 * the side. Every preset is this with other settings. loss.h has the backward half. */
#pragma once

#include "model/language.h"
#include "nn/context.h"
#include "text/tagset.h"

enum { MOST_WORD_LAYERS = 8, MOST_LANGUAGE_MODELS = (size_t)PREDICTION_COUNT * DIRECTIONS };

/* It only points to its numbers, so a copy can be packed for one thread's use. */
typedef struct {
    Settings settings;
    const Vocabulary *vocabulary;
    Embedder embedder;
    Lstm layers[MOST_WORD_LAYERS];
    Linear emissions;
    Context context;
    Crf crf;
    LanguageModel language_models[MOST_LANGUAGE_MODELS];
    int language_model_count;
    Parameter *balance; /* [1, 2]: s1 and s2 of the learned joint loss */
} Network;

/* One batch on its way through. */
typedef struct {
    Batch batch;
    EmbedderTape embedder;
    struct {
        Matrix projections, states;
        LstmTape lstm;
        Dropout dropout;
    } layers[MOST_WORD_LAYERS];
    ContextTape context;
    Matrix states;    /* [tokens, any]: the top layer's, or without layers the embedder's */
    Matrix emissions; /* [tokens, tags] */
} Pass;

/* Lists the parameters in `table`, without giving them numbers. */
Status network_define(Network *network, Parameters *table, const Settings *settings,
                      const Vocabulary *vocabulary, const FeatureSet *features, const TagSet *tags,
                      Arena *arena);

/* Packs the weights that tagging reads. */
void network_pack(Network *network, const Packer *packer);

/* Room for the word layer's input projections of `words` words. */
Matrix network_new_projections(const Network *network, Arena *arena, int words);

/* Room for the states of a causal network's layers, from which a sequence goes on. */
Matrix network_new_carried(const Network *network, Arena *arena);

/* `projections` already holds the rows before batch->first_word. With `carried`, the batch is one sentence.
 * Without memory, the arena is marked as failed. */
void network_plan(const Network *network, Planner *planner, const Batch *batch, Matrix projections,
                  Matrix carried, Pass *pass);

/* Computes pass->emissions. */
void network_forward(const Compute *on, const Network *network, const Pass *pass);

/* The same from the embedder's result, which is there already. */
void network_forward_embedded(const Compute *on, const Network *network, const Pass *pass);
