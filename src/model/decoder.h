/* From one sentence's emissions to its best paths and their confidences. */
#pragma once

#include "model/tagger.h"
#include "nn/crf.h"

/* A token whose tag was settled by the window before. */
typedef struct {
    int token; /* NO_ROW for none */
    int32_t tag;
} Pin;

typedef struct {
    const Kernels *kernels;
    TagOptions options;
    Chain chain;
    const float *steering; /* [tags] added to the emissions when paths are chosen; may be null */
    bool is_free; /* as in Crf. The chain is then one row of zeros, and no step is quadratic in the tags */
    Matrix best;  /* scratch, as long as the longest sentence */
    Lattice lattice;
} Decoder;

/* Without memory, the arena is marked as failed. */
void decoder_init(Decoder *decoder, const Kernels *kernels, const Crf *crf, float sharpness,
                  TagOptions options, Arena *arena);
void decoder_plan(Decoder *decoder, int longest, Arena *scratch);

/* Room for `count` paths over `tokens` tokens, with confidences if they are wanted. Null without memory. */
Path *decoder_new_paths(const Decoder *decoder, size_t tokens, size_t count, Arena *arena);

/* Fills up to `wanted` paths from decoder_new_paths(), and returns how many there are. Alters the emissions.
 */
size_t decoder_run(const Decoder *decoder, Matrix emissions, Pin pin, int wanted, Path *paths);

/* P(the whole path), from its links. */
double path_probability(const Path *path, size_t tokens);
