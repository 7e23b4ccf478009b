/* The parts of the evaluation page. */
#pragma once

#include "text/mistakes.h"

/* Users' text, escaped. A long one loses its middle, so the page stays small whatever the input. */
void html_add_text(Buffer *out, Slice text);

/* A label, cut shorter still, and kept from reordering the text around it. */
void html_add_label(Buffer *out, Slice label);

/* Likewise, for an element of its own in a picture. */
void html_add_bare_label(Buffer *out, Slice label);

/* `rows` are the labels by frequency, which decides their colours. */
void html_add_timelines(Buffer *out, const Scores *scores, const LabelScore *rows,
                        const Timelines *timelines);
void html_add_wrong_stretches(Buffer *out, const Scores *scores, const LabelScore *rows,
                              const Timelines *timelines);

/* The examples, with each mistake highlighted. */
void html_add_mistakes(Buffer *out, const Mistakes *mistakes, bool has_spans);

/* Dev score and training loss by epoch. */
void html_add_curves(Buffer *out, const tagline_epoch *epochs, size_t count);
