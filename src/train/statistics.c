#include "train/statistics.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    double mean, deviation;
    float least, most;
    bool has_fractions;
} Scale;

/* Sums are of differences from the first step, so that a large mean does not swallow a small spread. */
static void add_number(Scale *sums, float number, float first) {
    double difference = (double)number - first;
    sums->mean += difference;
    sums->deviation += difference * difference;
    sums->least = MIN(sums->least, number);
    sums->most = MAX(sums->most, number);
    sums->has_fractions |= number != truncf(number);
}

static void measure(Documents all, size_t count, Scale *scales) {
    const float *first = all.documents->sentences->tokens->features->numbers;
    size_t steps = 0;
    for (size_t i = 0; i < count; i++)
        scales[i] = (Scale){.least = first[i], .most = first[i]};
    for (const Document *d = all.documents; d < all.documents + all.count; d++)
        for (const Sentence *s = d->sentences; s < d->sentences + d->sentence_count; s++)
            for (size_t t = 0; t < s->token_count; t++, steps++)
                for (size_t i = 0; i < count; i++)
                    add_number(&scales[i], s->tokens[t].features->numbers[i], first[i]);
    for (size_t i = 0; i < count; i++) {
        double mean = scales[i].mean / (double)steps;
        scales[i].mean = first[i] + mean;
        scales[i].deviation = sqrt(fmax(scales[i].deviation / (double)steps - mean * mean, 0));
    }
}

/* Whether rounding to floats may have taken most of what the number said. One that is small and hardly varies
 * is rounding noise around a constant. From 2^24 on, even different whole numbers look like a constant. */
static bool is_drowned(Scale scale) {
    double size = fabs(scale.mean), range = (double)scale.most - scale.least;
    return size >= (range > 0 && scale.has_fractions ? 0x1p16 : 0x1p24) && range < 8 * FLT_EPSILON * size;
}

static Status fail_drowned(const FeatureSet *features, int slot, Scale scale, const char *path) {
    static const char CAUSE[] = "varies too little for a 32-bit float; subtract its offset, or leave it out";
    for (int32_t id = 0; id < feature_set_column_count(features); id++) {
        Column column = feature_set_column(features, id);
        if (column.role == COLUMN_NUMBER && column.slot == slot)
            return fail_at(path, 0, "the feature '%.*s' is near %.7g and %s",
                           SHOWN(string_table_at(&features->names, id)), scale.mean, CAUSE);
    }
    return fail_at(path, 0, "number %d of each step is near %.7g and %s", slot + 1, scale.mean, CAUSE);
}

bool statistics_ignore(const Model *model, int slot) {
    return BUFFER_ITEMS(&model->vocabulary.statistics, const float)[model->features.number_count + slot] == 0;
}

static Status keep(Model *model, const Model *origin, const Scale *scales, const char *path) {
    int count = model->features.number_count;
    float *kept = buffer_extend(&model->vocabulary.statistics, 2 * (size_t)count * sizeof *kept);
    if (!kept)
        return fail_memory();
    if (origin)
        memcpy(kept, origin->vocabulary.statistics.data, 2 * (size_t)count * sizeof *kept);
    for (int i = 0; i < count; i++) {
        if (origin && !statistics_ignore(origin, i))
            continue;
        if (is_drowned(scales[i]))
            return fail_drowned(&model->features, i, scales[i], path);
        kept[i] = (float)scales[i].mean;
        kept[count + i] = scales[i].deviation > 0 ? (float)fmin(1 / scales[i].deviation, FLT_MAX) : 0;
    }
    return TAGLINE_OK;
}

Status statistics_learn(Model *model, const Model *origin, Documents documents, const char *path) {
    size_t count = (size_t)model->features.number_count;
    if (count == 0)
        return TAGLINE_OK;
    Scale *scales = malloc(count * sizeof *scales);
    if (!scales)
        return fail_memory();
    measure(documents, count, scales);
    Status status = keep(model, origin, scales, path);
    free(scales);
    return status;
}
