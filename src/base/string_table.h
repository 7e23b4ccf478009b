/* Numbers distinct strings from 0. A zeroed table is empty.
 * Its three arrays hold no pointers, so a table in a mapped file is used where it lies. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

enum { NOT_FOUND = -1 };

typedef struct {
    Buffer bytes; /* the strings, end to end */
    Buffer ends;  /* uint32_t[count]: where each string ends */
    Buffer slots; /* uint32_t[a power of two]: id + 1 or 0, probed linearly from the string's XXH3 hash */
} StringTable;

static inline int32_t string_table_count(const StringTable *table) {
    return (int32_t)BUFFER_COUNT(&table->ends, uint32_t);
}

/* Valid until the next addition. */
static inline Slice string_table_at(const StringTable *table, int32_t id) {
    const uint32_t *ends = BUFFER_ITEMS(&table->ends, const uint32_t);
    return slice_between(buffer_slice(&table->bytes), id ? ends[id - 1] : 0, ends[id]);
}

/* The string's id, or NOT_FOUND. */
int32_t string_table_find(const StringTable *table, Slice string);

/* Fetches what finding `count` strings, `stride` bytes apart, will read. In a large table each search waits
 * for memory three times, and this way they all wait together. */
void string_table_warm(const StringTable *table, const Slice *first, size_t stride, size_t count);

/* Finds the string, or gives it the next id. */
Status string_table_add(StringTable *table, Slice string, int32_t *id);

/* A read-only table over a stored table's arrays, or false if they are inconsistent. It needs no freeing. */
bool string_table_view(Slice bytes, Slice ends, Slice slots, StringTable *table);

void string_table_clear(StringTable *table);
void string_table_free(StringTable *table);

/* How often each string was seen. A zeroed Counter is empty. */
typedef struct {
    StringTable strings;
    Buffer counts; /* size_t[count] */
} Counter;

Status counter_add(Counter *counter, Slice string, size_t times);

static inline size_t counter_at(const Counter *counter, int32_t id) {
    return BUFFER_ITEMS(&counter->counts, const size_t)[id];
}

size_t counter_find(const Counter *counter, Slice string);

/* Adds to `table` the `limit` most frequent strings that were seen at least `minimum` times.
 * They go in byte order: the order of first sight would spell out the text that was counted. */
Status counter_select(const Counter *counter, size_t minimum, size_t limit, StringTable *table);

void counter_free(Counter *counter);
