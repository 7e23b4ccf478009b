/* A model's labels, and the tag ids that its network scores.
 * Plain tags: the id is the label's. Spans: IOBES, with 0 for O and 1 + 4 * label + {B, I, E, S}. */
#pragma once

#include "base/string_table.h"
#include "text/features.h"
#include "text/scheme.h"

enum { OUTSIDE_TAG = 0, EDGE_TAG = -1 };

typedef struct {
    Scheme scheme;      /* of the training data */
    StringTable labels; /* span types, or plain tags */
} TagSet;

int32_t tagset_size(const TagSet *tags);

/* Whether such a model's answers are segments of a timeline. A run of one part of speech means nothing. */
static inline bool tagset_has_segments(const TagSet *tags, const FeatureSet *features) {
    return features->lacks_words || (tags->scheme == SCHEME_PLAIN && features->number_count > 0);
}

/* Whether `to` may follow `from`. EDGE_TAG stands for the start or the end of the sentence. */
bool tagset_allows(const TagSet *tags, int32_t from, int32_t to);

/* Whether a tag of spans is a B or an S. */
bool tagset_starts_span(int32_t id);

/* The tag as far as it is known before the next token: S as B, and E as I. */
int32_t tagset_opened(const TagSet *tags, int32_t id);
bool tagset_allows_opened(const TagSet *tags, int32_t from, int32_t to);

/* For an opened tag of a span, its label's other one: B for I, or I for B. */
int32_t tagset_other_opened(int32_t id);

/* Opens a path's tags, or makes a path of opened tags well formed again. */
void tagset_open(const TagSet *tags, int32_t *ids, size_t count);
void tagset_close(const TagSet *tags, int32_t *ids, size_t count);

/* Writes the ids of a resolved sentence, all of whose labels are in the set.  ids: [tokens] */
void tagset_encode(const TagSet *tags, const Sentence *sentence, int32_t *ids);

/* Finds the first span of a well-formed path that starts at or after span->end. Start from a zeroed span. */
bool tagset_next_span(const TagSet *tags, const int32_t *ids, size_t count, Span *span);

/* Appends the tag as users see it: in the training data's scheme, except that IOB1 becomes IOB2. */
void tagset_add_name(const TagSet *tags, int32_t id, Buffer *out);
