/* The files that a run writes beside its model: MODEL.checkpoint, MODEL.partial and the log. */
#pragma once

#include "train/run.h"

/* Names them, and fails now, not after an hour, if one cannot be written or would overwrite something. */
Status files_prepare(Run *run);

bool files_have_checkpoint(const Run *run);

/* Starts the log afresh or, after a checkpoint, goes on with it. */
Status files_open_log(Run *run);
Status files_log_epoch(const Run *run, const tagline_epoch *epoch);

void files_drop_checkpoint(const Run *run);

/* Removes what only an unfinished run needs. */
void files_clean_up(const Run *run);
