/* The sequences that went worst, at the size of a picture, and the longest stretches that went wrong. */
#pragma once

#include "text/score.h"

enum { MOST_TIMELINES = 40, TIMELINE_COLUMNS = 800, MOST_WRONG_STRETCHES = 100 };

/* A step's label is an id in the Scores or, outside every segment, this. */
enum { NO_SEGMENT = -1 };

/* How to find a sequence in its file. */
typedef struct {
    Slice name; /* may be empty */
    size_t line;
} SequencePlace;

/* One step, or several of a sequence that has more than a picture has columns. */
typedef struct {
    int32_t gold, found; /* of its middle step */
    float wrong_share;
} TimelineColumn;

typedef struct {
    SequencePlace place;
    size_t steps, wrong_steps, column_count;
    SegmentTally tally;
    TimelineColumn columns[TIMELINE_COLUMNS];
} Timeline;

/* Steps start .. end, in which one label was taken for another. */
typedef struct {
    SequencePlace place;
    size_t start, end;
    int32_t gold, found;
} WrongStretch;

/* A zeroed Timelines has seen nothing. */
typedef struct {
    Buffer worst;         /* Timeline[] with the most wrong steps, in the order of the file */
    Buffer longest;       /* WrongStretch[], longest first */
    size_t stretch_count; /* kept or not */
    Arena names, scratch;
} Timelines;

/* `scores` has segments, and the passage is the latest that it took in. */
Status timelines_add(Timelines *timelines, const Scores *scores, const Passage *passage);

void timelines_free(Timelines *timelines);
