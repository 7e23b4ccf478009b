/* The pieces that tokens are made of. Composed and decomposed text give atoms that look the same. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* The values of both enums are stored in rules. */
typedef enum {
    ATOM_NONE = '$',     /* past either end */
    ATOM_WORD = 'a',     /* a letter, and the letters and digits after it */
    ATOM_NUMBER = '0',   /* digits */
    ATOM_SYMBOL = '*',   /* one punctuation mark, emoji or other sign */
    ATOM_UNSPACED = 'u', /* one character of a script that is written without spaces */
} AtomKind;

typedef enum { CASE_NONE = 'n', CASE_LOWER = 'l', CASE_TITLE = 't', CASE_UPPER = 'c' } Casing;

typedef struct {
    Slice text;
    size_t length; /* in characters, not counting marks */
    int32_t point; /* a symbol's code point, or 0 if it has several; an unspaced character's first */
    AtomKind kind;
    Casing casing;
    bool after_space;
} Atom;

/* The first atom at or after `from`, in text that stops at `end`. */
Atom atom_at(const char *from, const char *end);

static inline const char *atom_end(const Atom *atom) {
    return atom->text.data + atom->text.size;
}

static inline Atom atom_after(const Atom *atom, const char *end) {
    return atom_at(atom_end(atom), end);
}

static inline bool atom_is_alphanumeric(const Atom *atom) {
    return atom->kind == ATOM_WORD || atom->kind == ATOM_NUMBER;
}

static inline bool atom_is_one_of(const Atom *atom, const char *ascii_symbols) {
    return atom->point > 0 && atom->point < 0x80 && strchr(ascii_symbols, atom->point);
}

/* Whether there is an atom, with no space before it. */
static inline bool atom_is_attached(const Atom *atom) {
    return atom->kind != ATOM_NONE && !atom->after_space;
}

/* The first character of the word that it is, alone. */
Atom atom_first_character(const Atom *atom);

/* The characters of `text`, not counting marks. */
size_t text_length(Slice text);

/* The last atom of the URL or e-mail address that `first` starts, if it starts one. */
bool address_find(const Atom *first, const char *end, Atom *last);
