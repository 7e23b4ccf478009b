/* UTF-8, on top of utf8proc, with short cuts for ASCII. */
#pragma once

#include <stdint.h>
#include <utf8proc.h>

#include "base/buffer.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The code point at `*at`, which moves past it. An invalid byte reads as U+FFFD. */
static inline int32_t unicode_next(Slice text, size_t *at) {
    const uint8_t *bytes = (const uint8_t *)text.data + *at;
    int32_t point = *bytes;
    utf8proc_ssize_t size = point < 0x80 ? 1 : utf8proc_iterate(bytes, (ptrdiff_t)(text.size - *at), &point);
    *at += size > 0 ? (size_t)size : 1;
    return size > 0 ? point : REPLACEMENT_CHARACTER;
}

static inline bool unicode_is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* As Python's str.isspace(). */
static inline bool unicode_is_space(int32_t point) {
    if (point < 0xA0)
        return (point >= 0x1C && point <= ' ') || (point >= '\t' && point <= '\r') || point == 0x85;
    utf8proc_category_t category = utf8proc_category(point);
    return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP;
}

/* Files that were joined end to end have a byte-order mark at the start of some line. */
static inline Slice without_bom(Slice line) {
    return slice_between(line, slice_starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0,
                         line.size);
}

/* Without the spaces at either end. */
Slice unicode_trim(Slice text);

bool unicode_is_ascii(Slice text);

/* The size of the longest prefix that is valid UTF-8. */
size_t unicode_valid_size(Slice text);

/* Each appends a form of `text`: NFC, or case-folded NFC. Invalid UTF-8 is appended as it is. */
void unicode_compose(Buffer *out, Slice text);
void unicode_fold(Buffer *out, Slice text);

/* Turns control codes and invalid bytes into '?', so that a message is one line of plain text. */
void unicode_make_printable(char *string);
