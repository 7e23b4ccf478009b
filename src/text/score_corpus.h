/* Scores a model's predictions on a labelled corpus. */
#pragma once

#include "text/corpus.h"
#include "text/mistakes.h"

/* The corpus was read blind, and is tagged. Spans in running text are compared by their offsets, so one whose
 * edge is inside a token is a miss. `mistakes` may be null. */
Status score_corpus(const Corpus *corpus, const TagSet *tags, const FeatureSet *features, bool is_strict,
                    Scores *scores, Mistakes *mistakes);
