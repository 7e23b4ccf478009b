/* What the predictions say about one record: its tags, its spans as places in its text, and its segments. */
#pragma once

#include "base/arena.h"
#include "text/offsets.h"
#include "text/tagset.h"

typedef struct {
    Slice text; /* the record's own, or its words joined by spaces; every word is a slice of it */
    const Sentence *sentences;
    size_t sentence_count;
} Result;

/* For a record of a tagged document. If it has no text, its words move into the one that is made. */
Status result_of(Document *document, const Record *record, Arena *arena, Result *result);

/* One way to tag the whole record. A zeroed Reading is the best. */
typedef struct {
    const uint8_t *ranks; /* [sentences] the path that each takes */
    double probability;
} Reading;

static inline const Path *reading_path(const Result *result, Reading reading, size_t sentence) {
    return &result->sentences[sentence].paths[reading.ranks ? reading.ranks[sentence] : 0];
}

/* The `*count` likeliest readings, best first, or as many as there are. Needs confidences. */
Status result_readings(const Result *result, Arena *arena, Reading **readings, size_t *count);

typedef struct {
    size_t start, end; /* in the text, by the unit asked for */
    Slice text, label;
    float confidence; /* NaN if the paths have none */
} FoundSpan;

/* Goes through the spans of a reading, in order. The members after `unit` start as zeros. */
typedef struct {
    const Result *result;
    const TagSet *tags;
    Reading reading;
    OffsetUnit unit;
    size_t sentence;
    Span span;
    size_t bytes_passed, units_passed;
} SpanWalk;

bool span_walk_next(SpanWalk *walk, FoundSpan *found);

/* The offset of a place in the text, which is not before the last one asked for. */
size_t span_walk_offset(SpanWalk *walk, const char *place);

/* A run of one plain tag or, under span tags, a span. It counts the record's steps, and not its text. */
typedef struct {
    size_t start, end;
    int32_t label;    /* in the TagSet's labels */
    float confidence; /* the mean of its steps': the share of them expected to be right. NaN without any */
} Segment;

/* Goes through the segments of a reading, in order, for a model that tagset_has_segments(). Steps that are O
 * or withheld are in none. The members after `reading` start as zeros. */
typedef struct {
    const Result *result;
    const TagSet *tags;
    Reading reading;
    size_t sentence, steps_passed;
    Span span;
} SegmentWalk;

bool segment_walk_next(SegmentWalk *walk, Segment *segment);

/* The id of a plain tag that was withheld, one past the model's own. */
static inline int32_t withheld_tag(const TagSet *tags) {
    return tagset_size(tags);
}

/* On every path, turns the spans of less than this confidence into O, and withholds such plain tags. */
void document_drop_unsure(Document *document, const TagSet *tags, const FeatureSet *features, float least);
