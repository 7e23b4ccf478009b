/* A run's settings: the preset's, suited to the data, under the user's own choices. */
#pragma once

#include "train/run.h"

/* The data has been read. */
Status choose_settings(const Run *run, Settings *settings);
