/* What `tagline info` says of a model. */
#pragma once

#include "model/model.h"

void info_add_text(Buffer *out, const Model *model);
void info_add_json(Buffer *out, const Model *model);
