/* What was taken for what, and the first passages in which it happened. */
#pragma once

#include "text/timelines.h"

enum { MOST_EXAMPLES = 500 };

/* A zeroed Mistakes has seen nothing. */
typedef struct {
    Counter confusions;
    Buffer examples;            /* Passage[], each with a text; none without words */
    size_t passages, imperfect; /* how many there were, and how many of them had a mistake */
    Timelines timelines;        /* if the scores have segments */
    Arena arena;
} Mistakes;

/* One side of a confusion: a label's id in the Scores or, where no span has the same edges, one of these. */
enum { SIDE_NOTHING = -1, SIDE_OVERLAP = -2 };

/* `scores` has already taken in the passage. `mistakes` may be null. */
Status mistakes_add(Mistakes *mistakes, const Scores *scores, const Passage *passage);

/* How often the answer was `gold` where the prediction was `found`. */
size_t mistakes_confusion(const Mistakes *mistakes, int32_t gold, int32_t found);

void mistakes_free(Mistakes *mistakes);
