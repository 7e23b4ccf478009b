#include "model/filter.h"

#include <math.h>

#include "model/model.h"

void filter_init(Filter *filter, const Kernels *kernels, const Model *model, const float *steering,
                 Arena *arena) {
    const Crf *crf = &model->network.crf;
    *filter = (Filter){.kernels = kernels,
                       .tags = &model->tags,
                       .chain = chain_new(arena, crf->tags, 1),
                       .step = lattice_new(arena, 1, 1, crf->tags),
                       .chances = ARENA_ARRAY(arena, float, (size_t)crf->tags),
                       .favours = ARENA_ARRAY(arena, float, (size_t)crf->tags),
                       .sharpness = model->sharpness,
                       .has_segments = tagset_has_segments(&model->tags, &model->features)};
    if (arena->failed)
        return;
    crf_prepare(kernels, crf, filter->chain);
    for (int tag = 0; tag < crf->tags; tag++)
        filter->favours[tag] = steering ? expf(steering[tag]) : 1;
}

void filter_restart(Filter *filter) {
    lattice_start(filter->kernels, filter->step);
    filter->previous = EDGE_TAG;
}

/* A segment that is noticed late starts now. A span of words does not, since its edge would be wrong. */
static int32_t answer_for(const Filter *filter, int32_t tag) {
    bool is_late = filter->has_segments && !tagset_allows_opened(filter->tags, filter->previous, tag);
    return is_late ? tagset_other_opened(tag) : tag;
}

static int32_t choose_answer(const Filter *filter, const float *distribution, int count) {
    memset(filter->chances, 0, (size_t)count * sizeof *filter->chances);
    for (int32_t tag = 0; tag < count; tag++)
        filter->chances[answer_for(filter, tag)] += distribution[tag];
    const float *chances = filter->chances, *favours = filter->favours;
    int32_t best = OUTSIDE_TAG;
    for (int32_t tag = 1; tag < count; tag++)
        if (chances[tag] * favours[tag] > chances[best] * favours[best] &&
            tagset_allows_opened(filter->tags, filter->previous, tag))
            best = tag;
    return best;
}

/* The sharpness is applied last, so that it changes no answer. */
static float confidence_of(const Filter *filter, int32_t answer, int count) {
    float sum = 0;
    for (int32_t tag = 0; tag < count; tag++)
        sum += filter->chances[tag] = powf(filter->chances[tag], filter->sharpness);
    return filter->chances[answer] / sum;
}

void filter_run(Filter *filter, Matrix emissions, Path *path, size_t at) {
    Matrix so_far = matrix_padded(matrix_rows(filter->step.before, 0, 1));
    for (int t = 0; t < emissions.rows; t++, at++) {
        filter->kernels->forward(&filter->chain, matrix_rows(emissions, t, 1), filter->step);
        filter->kernels->copy(matrix_padded(matrix_rows(filter->step.before, 1, 1)), so_far);
        path->tags[at] = filter->previous =
            choose_answer(filter, filter->step.before.data, emissions.columns);
        if (path->confidence)
            path->confidence[at] = path->link[at] =
                confidence_of(filter, filter->previous, emissions.columns);
    }
}
