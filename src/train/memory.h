/* The system grants more memory than it has, and kills the process that uses it. So a run counts first. */
#pragma once

#include "train/run.h"

/* All the bytes that the process may use. */
size_t memory_allowed(void);

/* Fails unless the data, and the weights with all their copies, fit the machine or its container. */
Status memory_check_network(Run *run);

/* Likewise for a step that is planned in `scratch`. */
Status memory_check_step(const Run *run, const Arena *scratch);
