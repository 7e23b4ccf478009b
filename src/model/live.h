/* Tags one step at a time with a causal model, just as a tagger would tag the sequence so far. */
#pragma once

#include "model/tagger.h"

typedef struct Live Live;

/* Fails unless the model was trained with --causal. */
Status live_create(const tagline_model *model, const TagOptions *options, Live **live);

/* Allocates nothing. `tag` is an id in the model's TagSet. Where a span ends is not yet known, so a span's
 * tags are those that go on: B- and I-, and never S- or E-. */
Status live_step(Live *live, const Token *step, int32_t *tag, float *probability);

/* The next step starts a new sequence. */
void live_restart(Live *live);

void live_free(Live *live);
