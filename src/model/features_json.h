/* A FeatureSet as JSON, for the model file and for `info`. */
#pragma once

#include <jansson.h>

#include "text/features.h"

/* Null without memory. */
json_t *features_to_json(const FeatureSet *set);

/* Null stands for words alone. Fails only for want of memory. The set needs freeing whatever the outcome. */
Status features_from_json(json_t *object, FeatureSet *set, bool *is_valid);
