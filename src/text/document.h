/* What every reader yields, and the tagger fills in. All of it lives in the arena that it was read into. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* A long document is cut into blocks, each of as many whole sentences as fit this many tokens.
 * A longer sentence is a block of its own. Nothing crosses from one block to the next. */
enum { BLOCK_TOKENS = 2000 };

typedef struct {
    Slice word; /* valid UTF-8, as written; in a record with a text, a slice of that text */
    Slice tag;  /* as written; empty in unlabelled input */
    size_t line;
} Token;

/* Tokens start .. end of one sentence. */
typedef struct {
    size_t start, end;
    Slice label;
} Span;

/* One way to tag a sentence. */
typedef struct {
    int32_t *tags;      /* [tokens] ids in the model's TagSet */
    float *confidence;  /* [tokens] P(tag[t]), or NULL if confidences were not asked for */
    float *link;        /* [tokens] P(tag[t] | tag[t - 1]), or NULL likewise */
    double probability; /* of the whole path, when there are confidences */
} Path;

/* P(tag[start .. end]): the chance that exactly this span is right. */
static inline float path_span_confidence(const Path *path, size_t start, size_t end) {
    float confidence = path->confidence[start];
    for (size_t t = start + 1; t < end; t++)
        confidence *= path->link[t];
    return confidence;
}

typedef struct {
    Token *tokens; /* at least one */
    size_t token_count;
    Span *spans; /* the right answers, in order, once a corpus of span tags is resolved */
    size_t span_count;
    Path *paths; /* the predictions, best first */
    size_t path_count;
} Sentence;

typedef struct {
    Sentence *sentences; /* may be none */
    size_t sentence_count;
    const char *path;
} Document;
