/* The forms of a word that the network sees. */
#pragma once

#include "base/buffer.h"

/* A longer word is known by its first and last characters. */
enum { MOST_SPELLING_CHARS = 64 };

/* Appends the word in NFC and with straight apostrophes, so that how it was typed makes no difference. */
void spelling_add(Buffer *out, Slice word);

/* The same, or the ends of a long word. It may lie in `scratch`. */
Slice spelling_of(Slice word, Buffer *scratch);

static constexpr int LONGEST_PREFIX = 3;
static constexpr int LONGEST_SUFFIX = 4;
static constexpr int AFFIXES_PER_WORD = LONGEST_PREFIX + LONGEST_SUFFIX + 1;

/* "<pre", ">suf" and "=Xx". One that the word is too short for is empty. */
typedef struct {
    Slice keys[AFFIXES_PER_WORD];
    char bytes[AFFIXES_PER_WORD][32];
} Affixes;

/* The prefixes and suffixes of the case-folded word, and the shape of its spelling. */
void affixes_of(Slice spelling, Slice folded, Affixes *affixes);
