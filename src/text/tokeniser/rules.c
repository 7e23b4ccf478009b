#include "text/tokeniser/rules.h"

#include "base/unicode.h"

static void add_decomposed(Key *key, Slice text) {
    int32_t points[KEY_CAPACITY / 4];
    utf8proc_ssize_t count = utf8proc_decompose((const uint8_t *)text.data, (ptrdiff_t)text.size, points,
                                                COUNT_OF(points), UTF8PROC_DECOMPOSE);
    key->is_void |= count < 0 || (size_t)count > COUNT_OF(points);
    for (utf8proc_ssize_t i = 0; i < count && !key->is_void; i++) {
        uint8_t bytes[4];
        utf8proc_ssize_t size =
            utf8proc_encode_char(points[i] == 0x2019 ? '\'' : utf8proc_tolower(points[i]), bytes);
        for (utf8proc_ssize_t j = 0; j < size; j++)
            key_add(key, bytes[j]);
    }
}

void key_add_text(Key *key, Slice text) {
    size_t size = key->size, count = MIN(text.size, KEY_CAPACITY - size);
    int bits = 0;
    for (size_t i = 0; i < count; i++) {
        char byte = text.data[i];
        bits |= byte;
        key->bytes[size + i] = ascii_lower(byte);
    }
    if (bits & 0x80) {
        add_decomposed(key, text);
    } else {
        key->size += count;
        key->is_void |= count < text.size;
    }
}

/* How closely a key describes an atom: not at all, by kind, by case and length too, or by its spelling. */
typedef enum { UNSEEN, KIND, SHAPE, SPELLING } Detail;

static void describe(Key *key, const Atom *atom, Detail detail) {
    key_add(key, ' ');
    if (detail == SPELLING) {
        key->is_void |= atom->kind != ATOM_WORD || atom->length > LONGEST_RULE_WORD;
        if (!key->is_void)
            key_add_text(key, atom->text);
        return;
    }
    if (detail >= KIND)
        key_add(key, (int)atom->kind);
    if (detail == SHAPE && atom->kind == ATOM_SYMBOL) {
        key_add_text(key, atom->text);
    } else if (detail == SHAPE) {
        key_add(key, (int)atom->casing);
        key_add(key, '0' + (int)MIN(atom->length, atom->kind == ATOM_NUMBER ? 5 : 3));
    }
}

static void start_level(Key *key, RuleKind kind, int level, bool answer) {
    key_start(key, kind);
    key_add(key, '0' + level);
    key_add(key, answer ? '+' : '-');
}

/* Tokens */

static bool is_between(const Atom *lead, const Atom *symbol, const Atom *trail, AtomKind kind) {
    return lead->kind == kind && trail->kind == kind && !symbol->after_space && !trail->after_space;
}

/* The fixed rules for a symbol that binds to both its neighbours: 1,000.5, 2024-01-31, example.com. */
static bool is_inner(const Atom *lead, const Atom *symbol, const Atom *trail) {
    if (is_between(lead, symbol, trail, ATOM_NUMBER))
        return atom_is_one_of(symbol, ".,:/-'_") || symbol->point == 0x66B || symbol->point == 0x66C;
    if (!atom_is_alphanumeric(lead) || !atom_is_alphanumeric(trail) || symbol->after_space ||
        trail->after_space)
        return false;
    if (symbol->point == '.')
        return trail->casing != CASE_TITLE || lead->length <= 2;
    if (symbol->point == '\'')
        return trail->length > 1 || ascii_lower(trail->text.data[0]) != 's' || trail->text.size > 1;
    return atom_is_one_of(symbol, "_&") || symbol->point == 0xB7; /* the middle dot */
}

/* An initial, the last letter of "e.g.", or a word that cannot be spoken, such as "Dr" or "Ltd". */
static bool is_abbreviation(const Boundary *at) {
    const Atom *word = &at->left;
    if (word->kind != ATOM_WORD || word->length > 4)
        return false;
    if (word->length == 1)
        return at->is_continued ? at->before.point == '.' : word->casing == CASE_UPPER;
    for (size_t i = 0; i < word->text.size; i++)
        if (!strchr("bcdfghjklmnpqrstvwxz", ascii_lower(word->text.data[i])))
            return false;
    return word->casing == CASE_TITLE;
}

static bool joins_by_default(const Boundary *at) {
    const Atom *left = &at->left, *right = &at->right;
    if (left->kind == ATOM_SYMBOL && right->kind == ATOM_SYMBOL)
        return left->point == right->point && atom_is_one_of(left, ".-!?*=_`'~#+");
    if (right->kind == ATOM_SYMBOL) {
        bool is_one_stop = right->point == '.' && (at->after.after_space || at->after.point != '.');
        return is_inner(left, right, &at->after) || (is_one_stop && is_abbreviation(at));
    }
    if (left->kind != ATOM_SYMBOL)
        return true;
    if (left->after_space || !atom_is_alphanumeric(&at->before))
        return !at->is_continued && right->kind == ATOM_WORD && atom_is_one_of(left, "#@");
    if (left->point == '\'' && right->kind == ATOM_WORD) /* but a name stands alone in "l'Italie" */
        return at->before.casing != CASE_LOWER || right->casing != CASE_TITLE;
    return at->is_continued;
}

/* The atom before the symbols at a boundary, if it touches them. */
static void describe_lead(Key *key, const Boundary *at, Detail detail) {
    bool is_symbol = at->left.kind == ATOM_SYMBOL;
    const Atom *lead = is_symbol ? &at->before : &at->left;
    bool touches = !is_symbol || (!at->left.after_space && lead->kind != ATOM_NONE);
    key->is_void |= detail == SPELLING && !touches;
    describe(key, lead, touches ? detail : UNSEEN);
    if (detail == SHAPE && lead->kind == ATOM_NUMBER && at->is_first)
        key_add(key, '<'); /* "2." may number a list */
    if (detail == SPELLING && at->right.point == '.')
        key_add(key, lead->casing == CASE_LOWER ? 'l' : 'c'); /* "No." is not "no." */
}

/* The atom after them. Beyond a space, only its kind and case count. */
static void describe_trail(Key *key, const Boundary *at, Detail detail) {
    bool is_symbol = at->right.kind == ATOM_SYMBOL;
    const Atom *trail = is_symbol ? &at->after : &at->right;
    bool touches = !is_symbol || atom_is_attached(trail);
    key->is_void |= detail == SPELLING && !touches;
    describe(key, trail, touches ? detail : UNSEEN);
    if (!touches && detail == SHAPE) {
        describe(key, trail, KIND);
        key_add(key, trail->casing == CASE_LOWER ? 'l' : 'c');
    }
}

/* A key holds the symbols at the boundary, and describes the atoms that lead and trail them. */
static void make_boundary_key(const Boundary *at, int level, bool answer, Key *key) {
    static const struct {
        Detail lead, trail;
    } LEVELS[] = {{KIND, KIND},     {SHAPE, KIND},     {SHAPE, SHAPE},      {KIND, SPELLING},
                  {SPELLING, KIND}, {SPELLING, SHAPE}, {SPELLING, SPELLING}};
    bool left_is_symbol = at->left.kind == ATOM_SYMBOL, right_is_symbol = at->right.kind == ATOM_SYMBOL;
    start_level(key, RULE_BOUNDARY, level, answer);
    key_add(key, at->is_continued && (left_is_symbol || LEVELS[level].lead == SHAPE) ? '&' : '^');
    if (left_is_symbol)
        key_add_text(key, at->left.text);
    key_add(key, '|');
    if (right_is_symbol)
        key_add_text(key, at->right.text);
    if (level == 0 && left_is_symbol && right_is_symbol)
        return;
    describe_lead(key, at, LEVELS[level].lead);
    describe_trail(key, at, LEVELS[level].trail);
}

const Question JOINS_TOKEN = {7, joins_by_default, make_boundary_key};

/* Sentences */

bool may_end_sentence(const Atom *last) {
    /* The full stops, question and exclamation marks of Armenian, Arabic, Indic, Myanmar, Ethiopic, Khmer and
     * East Asian writing, and the ellipsis. */
    static const int32_t STOPS[] = {0x589,  0x61F,  0x6D4,  0x964,  0x965,  0x104B, 0x1362, 0x1367,
                                    0x17D4, 0x2026, 0x3002, 0xFF01, 0xFF0E, 0xFF1F, 0xFF61};
    for (size_t i = 0; i < COUNT_OF(STOPS) && last->point >= STOPS[i]; i++)
        if (last->point == STOPS[i])
            return true;
    return last->point == '.' || last->point == '!' || last->point == '?';
}

/* A stop that is part of a longer token, as in "Dr." or "...", ends no sentence unless a rule says so. */
static bool ends_by_default(const Boundary *at) {
    bool is_in_token = at->is_continued && at->left.point == '.';
    return !is_in_token && at->right.casing != CASE_LOWER && !atom_is_one_of(&at->right, ",;:");
}

static void make_sentence_key(const Boundary *at, int level, bool answer, Key *key) {
    start_level(key, RULE_SENTENCE, level, answer);
    key_add_text(key, at->left.text);
    describe(key, &at->before, at->is_continued ? KIND : UNSEEN);
    describe(key, &at->right, level == 0 ? KIND : SPELLING);
    key_add(key, at->right.casing == CASE_LOWER ? 'l' : 'c');
}

const Question ENDS_SENTENCE = {2, ends_by_default, make_sentence_key};

static bool never(const Boundary *) {
    return false;
}

static void make_heading_key(const Boundary *at, int level, bool answer, Key *key) {
    static const Detail LEVELS[][4] = {
        {UNSEEN, SHAPE, SHAPE, UNSEEN},      {SHAPE, SHAPE, SHAPE, SHAPE},
        {UNSEEN, SHAPE, SPELLING, UNSEEN},   {SPELLING, SHAPE, SHAPE, UNSEEN},
        {UNSEEN, SPELLING, SHAPE, UNSEEN},   {UNSEEN, SHAPE, SHAPE, SPELLING},
        {SPELLING, SPELLING, SHAPE, UNSEEN},
    };
    start_level(key, RULE_HEADING, level, answer);
    key_add(key, at->is_continued ? '&' : '^');
    describe(key, &at->before, LEVELS[level][0]);
    describe(key, &at->left, LEVELS[level][1]);
    describe(key, &at->right, LEVELS[level][2]);
    describe(key, &at->after, LEVELS[level][3]);
}

const Question ENDS_HEADING = {7, never, make_heading_key};

bool rules_answer(const StringTable *rules, const Question *question, const Boundary *at, int levels) {
    bool answer = question->by_default(at);
    for (int level = 0; level < levels && string_table_count(rules); level++) {
        Key key;
        question->make_key(at, level, answer, &key);
        answer ^= rules_have(rules, &key);
    }
    return answer;
}
