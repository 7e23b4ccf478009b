#include "model/live.h"

#include <stdlib.h>

#include "model/model.h"

struct Live {
    Tagger *tagger;
};

Status live_create(const Model *model, const TagOptions *options, Live **live) {
    *live = NULL;
    if (!model->network.settings.causal)
        return fail(TAGLINE_ERROR_USAGE,
                    "this model looks ahead, so it cannot tag one step at a time; train one with --causal");
    if (!(*live = calloc(1, sizeof **live)))
        return fail_memory();
    TagOptions own = {
        .precision = options->precision, .recall_bias = options->recall_bias, .confidences = true};
    Status status = tagger_create(model, &own, NO_CACHE, &(*live)->tagger);
    if (status == TAGLINE_OK)
        status = tagger_reserve_step((*live)->tagger, &model->features);
    if (status != TAGLINE_OK) {
        live_free(*live);
        *live = NULL;
    }
    return status;
}

Status live_step(Live *live, const Token *step, int32_t *tag, float *probability) {
    return tagger_follow(live->tagger, step, 1,
                         &(Path){.tags = tag, .confidence = probability, .link = probability}, 0);
}

void live_restart(Live *live) {
    tagger_restart(live->tagger);
}

void live_free(Live *live) {
    if (live)
        tagger_free(live->tagger);
    free(live);
}
