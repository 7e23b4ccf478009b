/* Where sentences end: at stops, by the rules, and at line ends that are not mere wrapping. */
#pragma once

#include "text/tokeniser/rules.h"

/* Follows a text token by token. Start from a zeroed one. */
typedef struct {
    Boundary stop;    /* the sentence's last atoms so far, not counting closing quotes and brackets */
    bool is_at_stop;  /* they may end it */
    bool is_in_quote; /* it has an odd number of straight double quotes */
} SentenceEnd;

/* Whether a token is a quote or bracket that closes the sentence before it. */
bool sentence_end_is_closer(const SentenceEnd *state, const Atom *first);

/* Moves past a token whose last atoms are `before` and `last`. `before` is null if it has only one. */
void sentence_end_pass(SentenceEnd *state, const Atom *before, const Atom *last);

/* Whether a text is long and has no line end, as when a document's lines were joined by spaces. Only then is
 * it worth guessing where its headings end. */
bool text_is_flattened(Slice text);

/* The lines of a text. Start from one with nothing but `text`. */
typedef struct {
    Slice text;
    size_t width; /* of the longest line, once a line end has been met */
    const char *line_start;
} Layout;

/* Whether the space between two tokens holds a line end that the writer meant, as after a heading or a row
 * of a table. Call it for each such space in turn. */
bool layout_breaks(Layout *layout, const Atom *last, const Atom *next);
