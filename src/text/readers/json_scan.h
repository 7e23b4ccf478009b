/* Finds where JSON values end, without parsing them. That lets an array be read a record at a time, and lets
 * members pass through as they were written, with every digit of their numbers. */
#pragma once

#include "base/slice.h"

/* A scan starts zeroed, at a value's first byte. */
typedef struct {
    size_t at, depth;
    size_t items; /* the commas and opening brackets so far */
    bool is_in_string, is_escaped;
} JsonScan;

/* Goes on through `text`, which may have grown. True once the value has ended, just before `scan->at`. */
bool json_scan_value(JsonScan *scan, Slice text);

/* Parsing takes some hundred bytes a value. This many let a sentence have two million tagged tokens. */
enum { MOST_JSON_VALUES = 4200000 };
bool json_has_too_many_values(Slice record);

/* Takes the next `"key": value` from the rest of a valid object, and gives its value. */
Slice json_cut_member(Slice *rest, Slice *key);

static inline bool json_is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}
