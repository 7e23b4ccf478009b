/* Compares predictions with the right answers. */
#pragma once

#include "text/segments.h"
#include "text/tagset.h"

/* Spans in order, and apart. */
typedef struct {
    const Span *at;
    size_t count;
} Spans;

/* What is compared at once: a sentence, or the few that a right answer joins.
 * A plain tag is a span of one token. */
typedef struct {
    Spans gold, found;
    Slice text;          /* if it has data, the spans count its bytes */
    const Token *tokens; /* otherwise they count these */
    size_t token_count, line;
    Slice name; /* of the sequence; may be empty */
} Passage;

typedef enum { MATCH_NOTHING, MATCH_OVERLAP, MATCH_EDGES } Match;

/* Drops the spans that end before `span`, and tells how the first one left meets it. */
Match spans_meet(Spans *others, const Span *span);

/* Leaves only the spans that strict scoring counts, and gives their number. */
size_t spans_keep_well_formed(Span *spans, size_t count, const Tag *tags, Scheme scheme);

typedef struct {
    size_t gold, found, correct;
} Tally;

/* Each is a percentage, and 0 where there is nothing to divide by. */
double percent(size_t part, size_t whole);
double tally_precision(Tally tally);
double tally_recall(Tally tally);
double tally_f1(Tally tally);

/* A sequence's segments, with the ids of Scores.labels, and how they compare. */
typedef struct {
    Intervals gold, found;
    SegmentTally tally;
    Arena arena;
} ComparedSegments;

/* A zeroed Scores has seen nothing. */
typedef struct {
    bool has_spans;
    bool has_segments; /* each passage counts tokens, and is measured as a timeline too */
    bool lacks_words;
    size_t tokens, correct_tokens;
    Tally all;
    StringTable labels;
    Buffer tallies; /* Tally[labels] */

    Slice background; /* the label whose runs are no segments; may be empty */
    SegmentTally segments;
    ComparedSegments latest;
} Scores;

static inline bool scores_is_background(const Scores *scores, Slice label) {
    return label.size && slice_equal(label, scores->background);
}

/* The segments, as correct at OVERLAPS[overlap]. */
static inline Tally scores_at_overlap(const Scores *scores, int overlap) {
    return (Tally){scores->segments.gold, scores->segments.found, scores->segments.correct[overlap]};
}

typedef struct {
    Slice label;
    Tally tally;
} LabelScore;

/* Tallies the spans and the segments. The caller counts the tokens. */
Status scores_add(Scores *scores, const Passage *passage);

typedef enum { BY_NAME, BY_FREQUENCY } LabelOrder;

/* A row for each of `scores->labels`, or null without memory. */
LabelScore *scores_by_label(const Scores *scores, LabelOrder order, Arena *arena);

void scores_free(Scores *scores);

/* Its F1 is the one figure that training follows. It counts spans of words, or else tokens, whose F1 is their
 * accuracy. The documents are resolved and tagged. */
Tally tally_headline(const Document *documents, size_t count, const TagSet *tags, const FeatureSet *features);
