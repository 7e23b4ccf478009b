/* Compares predictions with the right answers. */
#pragma once

#include "text/tagset.h"

/* The one figure that training follows, in percent: F1 for spans, else accuracy.
 * The documents are resolved and tagged. */
double score_headline(const Document *documents, size_t count, const TagSet *tags);
