/* The system grants more memory than it has, and kills the process that uses it. So a run counts first. */
#pragma once

#include "train/run.h"

/* All the bytes that the process may use. */
size_t memory_allowed();

/* Fails unless the data, and the weights with all their copies, fit the machine or its container. */
Status memory_check_network(Run *run);

/* Likewise with steps that are planned in so many bytes. */
Status memory_check_steps(const Run *run, size_t bytes);
