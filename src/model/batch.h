/* Sentences as the numbers that one pass through the network needs. */
#pragma once

#include "base/string_table.h"
#include "model/settings.h"
#include "nn/context.h"
#include "nn/crf.h"
#include "text/document.h"

/* A sentence, or a piece of a long one. */
typedef struct {
    const Token *tokens;
    const int32_t *gold; /* [count] tag ids, or null; those that have them come first in a batch */
    int count;
    bool starts_block;
    bool is_cut_off; /* neither gives nor takes document context */
} Excerpt;

typedef struct {
    Slice spelling, folded;
} Word;

/* Numbers the distinct spellings of one batch or, as the key of a cache, of many. A zeroed index is empty. */
typedef struct {
    StringTable spellings, folded;
    Buffer folded_ids; /* int32_t[spellings] */
    Buffer last_seen;  /* uint64_t[folded]: the clock just after its latest token */
    uint64_t clock;    /* tokens so far */
    Buffer scratch;
} WordIndex;

void word_index_clear(WordIndex *index);
void word_index_free(WordIndex *index);

typedef struct {
    Sentences sentences;
    int tokens;
    const Features **features; /* [tokens], if the network reads any */
    Sentences labelled;        /* the first few, in training */
    const int32_t *gold;       /* [their tokens] */

    /* The words to encode: the spellings that are new to the index if the settings share words, else every
     * token. They give rows first_word .. of the projections, and word_rows[token] picks among all rows. */
    const Word *words;
    int word_count, first_word;
    const int32_t *word_rows; /* Null where each token has its own */

    Groups groups; /* tokens of one block with the same folded word */
} Batch;

/* For a batch that was built on an empty index. */
static inline Word batch_word(const Batch *batch, int token) {
    return batch->words[batch->word_rows ? batch->word_rows[token] : token];
}

/* The batch lasts until the arena or the index changes. */
Status batch_build(WordIndex *index, const Settings *settings, const Excerpt *excerpts, int count,
                   Arena *arena, Batch *batch);
