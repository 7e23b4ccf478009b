/* Borrowed bytes, and the small macros that every layer uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

/* Not NUL-terminated. */
typedef struct {
    const char *data;
    size_t size;
} Slice;

/* The arguments of "%.*s", cut to a length that fits a message. */
#define SHOWN(slice) (int)MIN((slice).size, 60), (slice).data

static inline Slice slice_of(const char *string) {
    return (Slice){string, strlen(string)};
}

static inline Slice slice_between(Slice slice, size_t start, size_t end) {
    return (Slice){slice.data + start, end - start};
}

static inline bool slice_equal(Slice a, Slice b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool slice_is(Slice slice, const char *string) {
    return slice_equal(slice, slice_of(string));
}

/* Byte order, which for UTF-8 is code point order. */
static inline int slice_compare(Slice a, Slice b) {
    int order = a.size && b.size ? memcmp(a.data, b.data, MIN(a.size, b.size)) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}
