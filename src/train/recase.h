/* Case augmentation. Headlines come in capitals and chat in lower case, so some sentences are learned that
 * way. */
#pragma once

#include "model/batch.h"

/* Gives some of the excerpts new tokens, in `arena`. Without memory, it is marked as failed. */
void recase_some(Excerpt *excerpts, int count, const Settings *settings, uint64_t key, Arena *arena);
