#include "text/label_names.h"

#include <unistd.h>

#include "base/number.h"
#include "base/unicode.h"
#include "text/input.h"

enum { LARGEST_FILE = 1 << 20 };

static bool is_wrapped(Slice text, char first, char last) {
    return text.size >= 2 && text.data[0] == first && text.data[text.size - 1] == last;
}

/* Takes a name from a list with commas. In quotes, it may be a comma itself. */
static Slice cut_name(Slice *rest) {
    Slice list = unicode_trim(*rest);
    bool is_quoted = list.size > 1 && (list.data[0] == '"' || list.data[0] == '\'');
    const char *close = is_quoted ? memchr(list.data + 1, list.data[0], list.size - 1) : nullptr;
    if (!close || close == list.data + 1)
        return unicode_trim(slice_cut(rest, ','));
    size_t end = (size_t)(close - list.data);
    *rest = slice_between(list, end + 1, list.size);
    slice_cut(rest, ',');
    return slice_between(list, 1, end);
}

static Status split_names(Slice text, Buffer *names) {
    text = unicode_trim(text);
    if (unicode_valid_size(text) < text.size)
        return fail(TAGLINE_ERROR_DATA, "--label-names is not UTF-8; save it as UTF-8");
    bool has_brackets = is_wrapped(text, '[', ']');
    char line_end = slice_has(text, '\n') ? '\n' : '\r';
    bool is_list = has_brackets || !slice_has(text, line_end);
    if (has_brackets)
        text = slice_between(text, 1, text.size - 1);
    while (text.data) {
        Slice name = is_list ? cut_name(&text) : unicode_trim(slice_cut(&text, line_end));
        if (name.size == 0 && text.data)
            return fail(TAGLINE_ERROR_DATA,
                        "--label-names has an empty name at number %zu; give each number a name",
                        BUFFER_COUNT(names, Slice));
        if (name.size)
            buffer_add(names, &name, sizeof name);
    }
    return TAGLINE_OK;
}

static Status read_file(const char *path, Arena *arena, Slice *text) {
    Input *input;
    TRY(input_open(path, nullptr, &input));
    Status status = input_peek(input, LARGEST_FILE, text);
    if (status == TAGLINE_OK && text->size >= LARGEST_FILE)
        status = fail_at(path, 0, "this is too large for a list of names; give --label-names only the names");
    if (status == TAGLINE_OK)
        *text = arena_copy(arena, *text);
    input_close(input);
    return status;
}

Status label_names_read(const char *option, Arena *arena, LabelNames *names) {
    Slice text = slice_of(option);
    if (slice_has(text, ',') && access(option, F_OK) != 0)
        text = arena_copy(arena, text);
    else
        TRY(read_file(option, arena, &text));
    TRY(arena_status(arena));
    Buffer list = {};
    Status status = split_names(text, &list);
    names->count = BUFFER_COUNT(&list, Slice);
    names->names = arena_take(arena, &list);
    buffer_free(&list);
    return status == TAGLINE_OK ? arena_status(arena) : status;
}

Status label_names_apply(const LabelNames *names, const char *path, size_t line, Slice *label) {
    bool is_negative = slice_starts_with(*label, "-");
    int number;
    if (!number_parse_whole(slice_between(*label, is_negative, label->size), &number))
        return TAGLINE_OK;
    if (is_negative || (size_t)number >= names->count)
        return fail_at(path, line,
                       "label %.*s has no name, as --label-names gives %zu; list them all, from number 0",
                       SHOWN(*label), names->count);
    *label = names->names[number];
    return TAGLINE_OK;
}
