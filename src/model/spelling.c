#include "model/spelling.h"

#include "base/unicode.h"

/* Where the first `count` characters end. */
static size_t head_end(Slice text, int count) {
    size_t at = 0;
    while (count-- > 0 && at < text.size)
        unicode_next(text, &at);
    return at;
}

/* Where the last `count` characters start. */
static size_t tail_start(Slice text, int count) {
    size_t at = text.size;
    while (count > 0 && at > 0)
        count -= !unicode_is_continuation(text.data[--at]);
    return at;
}

/* An editor turns ' into U+2019 or, at the start of a word, U+2018. */
void spelling_add(Buffer *out, Slice word) {
    size_t kept = out->size;
    unicode_compose(out, word);
    for (size_t at = kept; at < out->size; at++) {
        Slice rest = slice_between(buffer_slice(out), at, out->size);
        bool is_curly = slice_starts_with(rest, "\xE2\x80\x98") || slice_starts_with(rest, "\xE2\x80\x99");
        out->data[kept++] = (char)(is_curly ? '\'' : rest.data[0]);
        at += is_curly ? 2 : 0;
    }
    out->size = kept;
}

Slice spelling_of(Slice word, Buffer *scratch) {
    enum { HALF = MOST_SPELLING_CHARS / 2, MOST_DECOMPOSED = 4 * HALF };
    if (word.size <= MOST_SPELLING_CHARS && unicode_is_ascii(word))
        return word;
    /* Only the ends of a huge word are composed: it takes quadratic time in a run of accents. */
    size_t head = head_end(word, MOST_DECOMPOSED), tail = tail_start(word, MOST_DECOMPOSED);
    scratch->size = 0;
    spelling_add(scratch, slice_between(word, 0, head < tail ? head : word.size));
    if (head < tail)
        spelling_add(scratch, slice_between(word, tail, word.size));

    head = head_end(buffer_slice(scratch), HALF);
    tail = tail_start(buffer_slice(scratch), HALF);
    if (head < tail) {
        memmove(scratch->data + head, scratch->data + tail, scratch->size - tail);
        scratch->size -= tail - head;
    }
    return buffer_slice(scratch);
}

/* The letter that stands for the character in a shape, or 0 if it stands for itself. */
static char class_of(int32_t point) {
    switch (utf8proc_category(point)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT:
        return 'X';
    case UTF8PROC_CATEGORY_LL:
        return 'x';
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
        return 'a';
    case UTF8PROC_CATEGORY_ND:
        return 'd';
    case UTF8PROC_CATEGORY_SO:
        return 's';
    default:
        return 0;
    }
}

/* "McDonald's" is "XxXx'x": a run of one class counts once. */
static Slice shape_of(Slice spelling, char *key, size_t capacity) {
    size_t size = 1;
    key[0] = '=';
    Slice previous = {};
    for (size_t at = 0; at < spelling.size && size + 4 <= capacity;) {
        size_t start = at;
        char class = class_of(unicode_next(spelling, &at));
        Slice piece = class ? (Slice){&class, 1} : slice_between(spelling, start, at);
        if (!slice_equal(piece, previous)) {
            previous = (Slice){memcpy(key + size, piece.data, piece.size), piece.size};
            size += piece.size;
        }
    }
    return (Slice){key, size};
}

static void set_affix(Affixes *affixes, int index, char kind, Slice text, bool exists) {
    char *key = affixes->bytes[index];
    key[0] = kind;
    size_t size = MIN(text.size, sizeof affixes->bytes[index] - 1);
    memcpy(key + 1, text.data, size);
    affixes->keys[index] = (Slice){key, exists ? size + 1 : 0};
}

void affixes_of(Slice spelling, Slice folded, Affixes *affixes) {
    int index = 0;
    for (int n = 1; n <= LONGEST_PREFIX; n++)
        set_affix(affixes, index++, '<', slice_between(folded, 0, head_end(folded, n)),
                  head_end(folded, n - 1) < folded.size);
    for (int n = 1; n <= LONGEST_SUFFIX; n++)
        set_affix(affixes, index++, '>', slice_between(folded, tail_start(folded, n), folded.size),
                  tail_start(folded, n - 1) > 0);
    affixes->keys[index] = shape_of(spelling, affixes->bytes[index], sizeof affixes->bytes[index]);
}
