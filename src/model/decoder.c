#include "model/decoder.h"

#include <math.h>

void decoder_init(Decoder *decoder, const Kernels *kernels, const Crf *crf, float sharpness,
                  TagOptions options, Arena *arena) {
    *decoder = (Decoder){.kernels = kernels, .options = options, .is_free = crf->is_free};
    if (crf->is_free) {
        int states = crf->tags + 1;
        Matrix zeros = {ARENA_ZEROS(arena, float, (size_t)round_up(states, LINE_FLOATS)), states, states, 0};
        decoder->chain = (Chain){.scores = zeros, .scores_into = zeros, .sharpness = sharpness};
        return;
    }
    decoder->chain = chain_new(arena, crf->tags, sharpness);
    if (!arena->failed)
        crf_prepare(kernels, crf, decoder->chain);
}

void decoder_plan(Decoder *decoder, int longest, Arena *scratch) {
    int tags = decoder->chain.scores.rows - 1;
    decoder->best = matrix_new(scratch, longest, tags);
    if (decoder->options.confidences && !decoder->is_free)
        decoder->lattice = lattice_new(scratch, longest, 1, tags);
}

Path *decoder_new_paths(const Decoder *decoder, size_t tokens, size_t count, Arena *arena) {
    Path *paths = ARENA_ARRAY(arena, Path, count);
    int32_t *tags = ARENA_ARRAY(arena, int32_t, count * tokens);
    float *shares = decoder->options.confidences ? ARENA_ARRAY(arena, float, 2 * count * tokens) : nullptr;
    if (arena->failed)
        return nullptr;
    for (size_t i = 0; i < count; i++) {
        paths[i] = (Path){.tags = tags + i * tokens};
        if (shares) {
            paths[i].confidence = shares + 2 * i * tokens;
            paths[i].link = paths[i].confidence + tokens;
        }
    }
    return paths;
}

double path_probability(const Path *path, size_t tokens) {
    double probability = 1;
    for (size_t t = 0; path->link && t < tokens; t++)
        probability *= path->link[t];
    return probability;
}

/* The biases and the pin steer which path is chosen. Confidences are the model's own, from before them. */
static void steer(const Decoder *decoder, Matrix emissions, Pin pin) {
    if (decoder->steering)
        decoder->kernels->add((Matrix){(float *)decoder->steering, emissions.rows, emissions.columns, 0}, 1,
                              emissions);
    if (pin.token != NO_ROW) {
        Matrix row = matrix_rows(emissions, pin.token, 1);
        decoder->kernels->fill(row, IMPOSSIBLE);
        decoder->kernels->fill(matrix_columns(row, pin.tag, 1), 0);
    }
}

/* Tokens are independent, so the emissions stand for Viterbi's scores, and a confidence is a softmax. */
static size_t decode_freely(const Decoder *decoder, Matrix emissions, int wanted, Path *paths) {
    const Kernels *kernels = decoder->kernels;
    Matrix logits = matrix_rows(decoder->best, 0, emissions.rows);
    int count = crf_best_paths(kernels, &decoder->chain, emissions, wanted, paths->tags);
    for (Path *path = paths; decoder->options.confidences && path < paths + count; path++) {
        kernels->fill(logits, 0);
        kernels->add(emissions, decoder->chain.sharpness, logits);
        kernels->cross_entropy(logits, path->tags, 1, path->link);
        for (int t = 0; t < emissions.rows; t++)
            path->confidence[t] = path->link[t] = fminf(expf(-path->link[t]), 1);
        path->probability = path_probability(path, (size_t)emissions.rows);
    }
    return (size_t)count;
}

size_t decoder_run(const Decoder *decoder, Matrix emissions, Pin pin, int wanted, Path *paths) {
    if (decoder->is_free)
        return decode_freely(decoder, emissions, wanted, paths);
    const Kernels *kernels = decoder->kernels;
    Lattice lattice = lattice_part(decoder->lattice, 0, 0, emissions.rows);
    Matrix best = matrix_rows(decoder->best, 0, emissions.rows);
    if (decoder->options.confidences)
        kernels->forward_backward(&decoder->chain, emissions, lattice);
    steer(decoder, emissions, pin);
    kernels->viterbi(&decoder->chain, emissions, best);
    int count = crf_best_paths(kernels, &decoder->chain, best, wanted, paths->tags);
    if (!decoder->options.confidences)
        return (size_t)count;
    for (Path *path = paths; path < paths + count; path++)
        kernels->path_confidence(&decoder->chain, lattice, path->tags, path->confidence, path->link);

    /* Paths that are listed get the probabilities by which they were ranked. */
    bool is_ranked_otherwise = decoder->steering && decoder->options.n_best > 0;
    for (Path *path = paths; path < paths + count; path++)
        path->probability =
            is_ranked_otherwise
                ? fmin(exp(-(double)kernels->path_loss(&decoder->chain, emissions, path->tags, 1, lattice)),
                       1)
                : path_probability(path, (size_t)emissions.rows);
    return (size_t)count;
}
