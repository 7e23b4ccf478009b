#include "base/unicode.h"

#include <stdlib.h>

Slice unicode_trim(Slice text) {
    size_t start = 0, end = text.size;
    for (size_t next = 0; next < end && unicode_is_space(unicode_next(text, &next));)
        start = next;
    while (end > start) {
        size_t last = end - 1;
        while (last > start && unicode_is_continuation(text.data[last]))
            last--;
        size_t next = last;
        if (!unicode_is_space(unicode_next(text, &next)) || next != end)
            break;
        end = last;
    }
    return slice_between(text, start, end);
}

bool unicode_is_ascii(Slice text) {
    unsigned char bits = 0;
    for (size_t i = 0; i < text.size; i++)
        bits |= (unsigned char)text.data[i];
    return bits < 0x80;
}

size_t unicode_valid_size(Slice text) {
    if (unicode_is_ascii(text))
        return text.size;
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        if (unicode_next(text, &at) == REPLACEMENT_CHARACTER && at == start + 1)
            return start;
    }
    return text.size;
}

/* Text as short as a word's spelling is mapped on the stack, so that a live step allocates nothing. */
static void add_mapped(Buffer *out, Slice text, utf8proc_option_t options) {
    enum { MOST_POINTS = 1024 };
    utf8proc_int32_t points[MOST_POINTS + 1];
    const uint8_t *bytes = (const uint8_t *)text.data;
    uint8_t *mapped = nullptr;
    options |= UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    utf8proc_ssize_t size = utf8proc_decompose(bytes, (ptrdiff_t)text.size, points, MOST_POINTS, options);
    if (size > MOST_POINTS)
        size = utf8proc_map(bytes, (ptrdiff_t)text.size, &mapped, options);
    else if (size >= 0)
        size = utf8proc_reencode(points, size, options);
    out->failed |= size == UTF8PROC_ERROR_NOMEM;
    buffer_add_slice(out, size < 0 ? text : (Slice){mapped ? (char *)mapped : (char *)points, (size_t)size});
    free(mapped);
}

void unicode_compose(Buffer *out, Slice text) {
    if (unicode_is_ascii(text))
        buffer_add_slice(out, text);
    else
        add_mapped(out, text, 0);
}

void unicode_fold(Buffer *out, Slice text) {
    if (!unicode_is_ascii(text)) {
        add_mapped(out, text, UTF8PROC_CASEFOLD);
        return;
    }
    char *folded = buffer_extend(out, text.size);
    for (size_t i = 0; folded && i < text.size; i++)
        folded[i] = ascii_lower(text.data[i]);
}

void unicode_make_printable(char *string) {
    Slice text = slice_of(string);
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        int32_t point = unicode_next(text, &at);
        bool invalid = point == REPLACEMENT_CHARACTER && at == start + 1;
        if (invalid || utf8proc_category(point) == UTF8PROC_CATEGORY_CC)
            memset(string + start, '?', at - start);
    }
}
