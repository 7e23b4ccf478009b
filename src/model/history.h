/* The learning curve as JSON, for model files and checkpoints. Timings are left out, so that files repeat. */
#pragma once

#include "model/model.h"

/* Null without memory. */
json_t *history_to_json(const Model *model);

/* Fills model->epochs, which has room for all of them. False if the array is not a learning curve. */
bool history_from_json(const json_t *array, Model *model);
