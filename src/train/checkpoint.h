/* All that a run needs to go on from the end of an epoch, exactly as if it had not stopped. */
#pragma once

#include "train/run.h"

Status checkpoint_save(const Run *run);

/* Refuses, by name, a checkpoint of other data or settings. */
Status checkpoint_load(Run *run);
