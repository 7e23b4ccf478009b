/* The two halves of learning. Each adds its rules to a Counter, from which the table is made. */
#pragma once

#include "text/document.h"
#include "text/tokeniser/rules.h"

/* No rule rests on fewer occurrences. */
enum { FEWEST_OCCURRENCES = 2 };

/* What the source says of the place before a token. */
typedef enum { GAP_UNKNOWN, GAP_SPACE, GAP_NONE } Gap;

typedef struct {
    Slice word;
    Gap gap;
    bool starts_sentence;
} SeenToken;

/* Where tokens and sentences end, by their contexts. */
Status learn_boundaries(const SeenToken *tokens, size_t count, Counter *rules);

/* Clitics, fused words, and the words of unspaced scripts. */
Status learn_words(const SeenToken *tokens, size_t count, Counter *rules);
