/* The tokeniser's questions, their fixed answers, and the strings by which learned rules overturn those.
 *
 * A question is asked at several levels, from the general to the particular. At each level its context and
 * the answer so far make a key, and if the table holds that key, the answer flips.
 * Models store these keys, so a change to them, or to a fixed answer, changes the model format. */
#pragma once

#include "base/string_table.h"
#include "text/tokeniser/atom.h"

/* Longer words appear in no rule. */
enum { LONGEST_RULE_WORD = 24, KEY_CAPACITY = 256 };

/* A rule's first byte. */
typedef enum {
    RULE_BOUNDARY = 'B',   /* flips whether two atoms are in one token */
    RULE_SENTENCE = 'S',   /* flips whether a sentence ends */
    RULE_HEADING = 'H',    /* flips whether one ends without a stop */
    RULE_CLITIC = 'C',     /* "n't": a word's last letter goes with the apostrophe and the word after it */
    RULE_FUSED = 'F',      /* "cannot" is two tokens, and "can not" tells which */
    RULE_WORD = 'W',       /* a word of an unspaced script */
    RULE_WORD_START = 'P', /* the start of a longer one */
    RULE_KATAKANA = 'K',   /* alone: a run of katakana is a word */
    RULE_CHARACTERS = 'A', /* alone: every character is a token */
} RuleKind;

typedef struct {
    size_t size;
    bool is_void; /* something did not fit, or the level does not apply */
    char bytes[KEY_CAPACITY];
} Key;

static inline void key_add(Key *key, int byte) {
    if (key->size < KEY_CAPACITY)
        key->bytes[key->size++] = (char)byte;
    else
        key->is_void = true;
}

static inline void key_start(Key *key, RuleKind kind) {
    key->size = 0;
    key->is_void = false;
    key_add(key, (int)kind);
}

static inline Slice key_slice(const Key *key) {
    return (Slice){key->bytes, key->size};
}

/* Decomposed, in lower case, and with straight apostrophes. */
void key_add_text(Key *key, Slice text);

static inline bool rules_have(const StringTable *rules, const Key *key) {
    return !key->is_void && string_table_find(rules, key_slice(key)) != NOT_FOUND;
}

/* The place between `left` and `right`. */
typedef struct {
    Atom before, left, right, after;
    bool is_continued; /* `before` and `left` are in one token */
    bool is_first;     /* the token of `left` starts its sentence */
} Boundary;

typedef struct {
    int levels;
    bool (*by_default)(const Boundary *at);
    void (*make_key)(const Boundary *at, int level, bool answer, Key *key);
} Question;

/* Whether two atoms with no space between them, neither of an unspaced script, are in one token. */
extern const Question JOINS_TOKEN;
enum { FIRST_SPELLING_LEVEL = 3 }; /* the levels before it see only shapes */

/* Whether a sentence ends between two tokens. `before` and `left` are its last atoms but for closing quotes
 * and brackets, and `right` is the next word. */
extern const Question ENDS_SENTENCE;

/* Only where this holds is that question asked. */
bool may_end_sentence(const Atom *last);

/* Whether a sentence ends at a space with no stop before it, as a heading or a row of a table does. */
extern const Question ENDS_HEADING;

/* Only where this holds is that question asked. */
static inline bool may_follow_heading(const Atom *next) {
    return next->kind == ATOM_NUMBER || next->casing == CASE_TITLE || next->casing == CASE_UPPER;
}

/* The answer after the first `levels` levels. */
bool rules_answer(const StringTable *rules, const Question *question, const Boundary *at, int levels);

static inline bool is_katakana(const Atom *atom) {
    return atom->kind == ATOM_UNSPACED && atom->point >= 0x30A1 && atom->point <= 0x30FF;
}
