/* A named, typed, bounded member of a struct. Tables of these drive flags, help and the model file. */
#pragma once

#include "base/buffer.h"

typedef enum {
    FIELD_INT,    /* int, from `least` to `most` */
    FIELD_REAL,   /* float, likewise; the word after a '|' in its value's name is stored as FIELD_WORD */
    FIELD_CHOICE, /* an enum, `least` for the first of the words "a|b|c" in its value's name */
    FIELD_SWITCH, /* bool, "on" or "off" */
    FIELD_STRING, /* char *, owned */
} FieldKind;

static constexpr int FIELD_WORD = -1;

typedef struct {
    tagline_option about;
    FieldKind kind;
    size_t offset;
    double least, most;
} Field;

/* Sets the field of `object` from text, or fails with a usage error. */
Status field_parse(const Field *field, const char *text, void *object);

/* Appends the text that parses back to the same value. Not for strings. */
void field_format(const Field *field, const void *object, Buffer *out);

/* Not for strings. */
void field_copy(const Field *field, const void *from, void *to);
bool field_equal(const Field *field, const void *a, const void *b);
