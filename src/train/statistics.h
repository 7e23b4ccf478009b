/* The scale of a model's numbers, by which they are standardised. */
#pragma once

#include "model/model.h"

/* Fills the vocabulary's statistics from the documents. What `origin` has measured stays, unless it never saw
 * that number vary. `origin` may be null, and `path` is for messages. */
Status statistics_learn(Model *model, const Model *origin, Documents documents, const char *path);

/* Whether the model ignores its number at `slot`, which was constant in training. */
bool statistics_ignore(const Model *model, int slot);
