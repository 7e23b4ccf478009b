/* The measures of temporal segmentation (Lea et al., 2017): the edit score, and F1 at an overlap. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

/* Steps start .. end of a sequence. */
typedef struct {
    size_t start, end;
    int32_t label;
} Interval;

/* In order, and apart. */
typedef struct {
    const Interval *at;
    size_t count;
} Intervals;

enum { OVERLAP_COUNT = 3 };

/* The least intersection over union that each F1 accepts, in percent. */
extern const unsigned OVERLAPS[OVERLAP_COUNT];
extern const char *const OVERLAP_NAMES[OVERLAP_COUNT];

/* An edit distance takes time in proportion to gold times found segments, and is given up past this squared.
 */
static constexpr int MOST_EDITED_SEGMENTS = 250000;

typedef struct {
    size_t sequences, gold, found;
    size_t correct[OVERLAP_COUNT];
    double edit_sum; /* of the sequences' edit scores */
} SegmentTally;

/* Compares the segments of one sequence, whose labels are below `label_count`. */
Status segments_compare(Intervals gold, Intervals found, int32_t label_count, Arena *scratch,
                        SegmentTally *tally);

void segment_tally_add(SegmentTally *sum, const SegmentTally *more);

/* The mean over the sequences, in percent. NaN if one of them was past the limit. */
double segment_tally_edit(const SegmentTally *tally);
