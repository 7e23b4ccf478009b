/* Places in a text, in the unit that the user's language indexes strings by. */
#pragma once

#include "base/slice.h"

typedef enum { OFFSETS_CHARS, OFFSETS_BYTES, OFFSETS_UTF16 } OffsetUnit;

/* The length of UTF-8 `text` in that unit. */
static inline size_t offsets_count(Slice text, OffsetUnit unit) {
    if (unit == OFFSETS_BYTES)
        return text.size;
    size_t points = 0, pairs = 0;
    for (size_t i = 0; i < text.size; i++) {
        points += (text.data[i] & 0xC0) != 0x80;
        pairs += (text.data[i] & 0xF8) == 0xF0;
    }
    return unit == OFFSETS_UTF16 ? points + pairs : points;
}
