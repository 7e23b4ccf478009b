/* Turns spans of characters into spans of tokens. */
#pragma once

#include "base/arena.h"
#include "text/document.h"
#include "text/problems.h"

/* Gives spans to the sentences of each record that `has_spans`. So that every span fits, it splits a token at
 * a span's edge, and joins two sentences that share a span. */
Status align_tokens_to_spans(Document *document, Arena *arena, Problems *problems);

/* Changes no token, and so gives the sentences only the spans that fit. */
Status align_spans_that_fit(Document *document, Arena *arena);
