/* What the word layer reads for a step: [word vector; affix vectors; highway(character states); features]. */
#pragma once

#include "model/feature_layer.h"
#include "model/readers.h"

typedef enum { INPUT_WORD, INPUT_AFFIXES, INPUT_CHARS, INPUT_FEATURES, INPUT_COUNT } WordInput;

typedef struct {
    int widths[INPUT_COUNT]; /* 0 for an input that is switched off */
    Parameter *words, *affixes;
    Readers readers;
    Highway highway;
    FeatureLayer features;
} Embedder;

typedef struct {
    Lookup words, affixes;
    ReadersTape readers;
    HighwayTape highway;
    FeatureTape features;
    Matrix y; /* [words, the sum of the widths] */
} EmbedderTape;

void embedder_define(Embedder *embedder, Parameters *table, const Settings *settings,
                     const Vocabulary *vocabulary, const FeatureSet *features);
void embedder_pack(Embedder *embedder, const Packer *packer);
int embedder_width(const Embedder *embedder);

/* One input's columns of y, or of its gradient. */
Matrix embedder_input(const Embedder *embedder, Matrix y, WordInput input);

void embedder_plan(const Embedder *embedder, Planner *planner, const Settings *settings,
                   const Vocabulary *vocabulary, const Batch *batch, EmbedderTape *tape);
void embedder_forward(const Compute *on, const Embedder *embedder, const EmbedderTape *tape);

/* Goes back as far as the readers' states, and leaves their gradient in the INPUT_CHARS columns of
 * dy. The language models add theirs before readers_backward() goes on. */
void embedder_backward(const Compute *on, const Embedder *embedder, const EmbedderTape *tape, Matrix dy);
