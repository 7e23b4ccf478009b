/* Splits running text into sentences and tokens, the way that a model's training data does. */
#pragma once

#include "base/arena.h"
#include "base/string_table.h"
#include "text/document.h"

/* All that was learned is one table of strings, which the model file stores.
 * A zeroed Tokeniser has learned nothing, and follows the fixed rules. */
typedef struct {
    StringTable rules;
} Tokeniser;

/* No rule comes from a single occurrence. */
Status tokeniser_learn(const Document *documents, size_t count, Tokeniser *tokeniser);

/* Gives `document` the sentences of `text`, which is valid UTF-8. Their words are slices of it. */
Status tokeniser_split(const Tokeniser *tokeniser, Slice text, Arena *arena, Document *document);

/* Whether `text` has more than `most` tokens, with each sentence's end as one. It takes no memory. */
bool tokeniser_finds_more(const Tokeniser *tokeniser, Slice text, size_t most);

void tokeniser_free(Tokeniser *tokeniser);
