/* Borrowed bytes, and the small macros that every layer uses. */
#pragma once

#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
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

static inline bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static inline bool is_space_or_tab(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline char ascii_lower(char byte) {
    return (char)(byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte);
}

/* Ignores the case of ASCII letters in `slice`. `lower` has no capitals. */
static inline bool slice_is_caseless(Slice slice, const char *lower) {
    size_t at = 0;
    while (at < slice.size && lower[at] && ascii_lower(slice.data[at]) == lower[at])
        at++;
    return at == slice.size && !lower[at];
}

static inline bool slice_starts_with(Slice slice, const char *prefix) {
    size_t size = strlen(prefix);
    return slice.size >= size && memcmp(slice.data, prefix, size) == 0;
}

static inline bool slice_has(Slice slice, char byte) {
    return slice.size && memchr(slice.data, byte, slice.size);
}

/* Takes from `rest` all before the first `separator`. After the last piece, the data of `rest` is null. */
static inline Slice slice_cut(Slice *rest, char separator) {
    Slice all = *rest;
    const char *found = all.size ? memchr(all.data, separator, all.size) : nullptr;
    size_t size = found ? (size_t)(found - all.data) : all.size;
    *rest = found ? slice_between(all, size + 1, all.size) : (Slice){};
    return (Slice){all.data, size};
}

/* Byte order, which for UTF-8 is code point order. */
static inline int slice_compare(Slice a, Slice b) {
    int order = a.size && b.size ? memcmp(a.data, b.data, MIN(a.size, b.size)) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}
