#include "text/tokeniser/atom.h"

#include "base/unicode.h"

typedef enum { SPACE, LOWER, UPPER, CASELESS, DIGIT, MARK, UNSPACED, SYMBOL } CharClass;

static bool is_within(int32_t point, int32_t first, int32_t last) {
    return point >= first && point <= last;
}

static bool is_unspaced(int32_t point) {
    static const int32_t RANGES[][2] = {
        {0x0E00, 0x109F},   /* Thai, Lao, Tibetan, Myanmar */
        {0x1780, 0x17FF},   /* Khmer */
        {0x3005, 0x312F},   /* kana, Bopomofo */
        {0x31A0, 0xA48F},   /* Han, Yi */
        {0xF900, 0xFAFF},   /* Han */
        {0xFF66, 0xFF9F},   /* narrow katakana */
        {0x20000, 0x3FFFF}, /* Han */
    };
    for (size_t i = 0; i < COUNT_OF(RANGES) && point >= RANGES[i][0]; i++)
        if (point <= RANGES[i][1])
            return true;
    return false;
}

static CharClass class_beyond_ascii(int32_t point) {
    if (point == 0x85) /* next line */
        return SPACE;
    if (point == 0x200B || point == 0xFEFF) /* the zero-width spaces part words, and are kept */
        return SYMBOL;
    /* A decomposed Hangul syllable goes on with these. */
    if (is_within(point, 0x1160, 0x11FF))
        return MARK;
    switch (utf8proc_category(point)) {
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
        return SPACE;
    case UTF8PROC_CATEGORY_LL:
        return LOWER;
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT:
        return UPPER;
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_NL:
        return is_unspaced(point) ? UNSPACED : CASELESS;
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_NO:
        return DIGIT;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ME:
    case UTF8PROC_CATEGORY_CF:
        return MARK;
    default:
        return SYMBOL;
    }
}

static inline CharClass class_of(int32_t point) {
    if (is_within(point, 'a', 'z'))
        return LOWER;
    if (point >= 0x80)
        return class_beyond_ascii(point);
    if (unicode_is_space(point))
        return SPACE;
    return is_within(point, 'A', 'Z') ? UPPER : is_within(point, '0', '9') ? DIGIT : SYMBOL;
}

size_t text_length(Slice text) {
    size_t length = 0;
    for (size_t at = 0; at < text.size;)
        length += class_of(unicode_next(text, &at)) != MARK;
    return length;
}

/* Each takes an atom whose first character ends at `at`, and returns where the atom ends. */

static size_t scan_alphanumeric(Slice text, size_t at, CharClass first, Atom *atom) {
    size_t lower = 0, others = 0;
    for (size_t next = at; at < text.size; at = next) {
        CharClass class = class_of(unicode_next(text, &next));
        if (class == LOWER && first != DIGIT)
            lower++;
        else if (class == DIGIT || (first != DIGIT && (class == UPPER || class == CASELESS)))
            others++;
        else if (class != MARK)
            break;
    }
    atom->length += lower + others;
    atom->kind = first == DIGIT ? ATOM_NUMBER : ATOM_WORD;
    atom->casing = first == LOWER ? CASE_LOWER : first != UPPER ? CASE_NONE : lower ? CASE_TITLE : CASE_UPPER;
    return at;
}

static size_t scan_marks(Slice text, size_t at) {
    for (size_t next = at; at < text.size && class_of(unicode_next(text, &next)) == MARK;)
        at = next;
    return at;
}

/* A log's colour code, ESC [ 1 ; 32 m, would otherwise run into the name after it. */
static size_t scan_colour_code(Slice text, size_t at) {
    if (at == text.size || text.data[at] != '[')
        return at;
    size_t end = at + 1;
    while (end < text.size && (is_within(text.data[end], '0', '9') || text.data[end] == ';'))
        end++;
    return end < text.size && text.data[end] == 'm' && scan_marks(text, end + 1) == end + 1 ? end + 1 : at;
}

/* A whole grapheme: an emoji keeps its modifiers and joined parts, and a flag both its letters. */
static size_t scan_symbol(Slice text, size_t at, int32_t point, Atom *atom) {
    int32_t decomposed[4] = {point}, state = 0;
    bool is_simple =
        point < 0x80 || utf8proc_decompose_char(point, decomposed, 4, UTF8PROC_DECOMPOSE, nullptr) == 1;
    size_t first_end = at;
    if (point == '\x1B')
        at = scan_colour_code(text, at);
    for (size_t next = at; at < text.size && (text.data[at] & 0x80); at = next) {
        int32_t following = unicode_next(text, &next);
        if (utf8proc_grapheme_break_stateful(point, following, &state) && class_of(following) != MARK)
            break;
        point = following;
    }
    atom->kind = ATOM_SYMBOL;
    atom->point = is_simple && at == first_end ? decomposed[0] : 0;
    if (atom->point == 0x2019) /* the typeset apostrophe */
        atom->point = '\'';
    return at;
}

Atom atom_at(const char *from, const char *end) {
    Slice text = {from, (size_t)(end - from)};
    size_t start = 0, at = 0;
    int32_t point = 0;
    CharClass class = SPACE;
    while (class == SPACE && (start = at) < text.size)
        class = class_of(point = unicode_next(text, &at));
    Atom atom = {.length = 1, .kind = ATOM_NONE, .casing = CASE_NONE, .after_space = start > 0};
    if (class == UNSPACED) {
        atom.kind = ATOM_UNSPACED;
        atom.point = point;
        at = scan_marks(text, at);
    } else if (class == SYMBOL || class == MARK) {
        at = scan_symbol(text, at, point, &atom);
    } else if (class != SPACE) {
        at = scan_alphanumeric(text, at, class, &atom);
    }
    atom.text = slice_between(text, start, at);
    return atom;
}

Atom atom_first_character(const Atom *atom) {
    size_t at = 0;
    unicode_next(atom->text, &at);
    return atom_at(atom->text.data, atom->text.data + scan_marks(atom->text, at));
}
