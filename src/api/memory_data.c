/* Data that the caller hands over in memory, to be read like any file. */
#include <stdlib.h>

#include "api/options.h"
#include "base/unicode.h"
#include "text/matrices.h"
#include "text/print.h"

/* `kind` is null for text. */
static Status find_or_add(Options *options, const char *name, const FormatReader *kind, MemoryData **file) {
    if ((*file = memory_data_find(options->read.in_memory, name)))
        return (*file)->kind == kind
                   ? TAGLINE_OK
                   : fail(TAGLINE_ERROR_USAGE, "'%.200s' cannot hold both text and matrices; use two names",
                          name);
    size_t size = strlen(name) + 1;
    if (!(*file = calloc(1, sizeof **file + size)))
        return fail_memory();
    memcpy((*file)->name, name, size);
    (*file)->kind = kind;
    (*file)->next = options->read.in_memory;
    options->read.in_memory = *file;
    return TAGLINE_OK;
}

tagline_status tagline_options_add_bytes(tagline_options *options, const char *name, const char *bytes,
                                         size_t size) {
    MemoryData *file;
    TRY(find_or_add(options, name, nullptr, &file));
    buffer_add(&file->bytes, bytes, size);
    return buffer_status(&file->bytes);
}

static void add_list(Buffer *out, const char *key, const char *const *strings, size_t count) {
    print_json_key(out, key);
    buffer_add_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        print_json_comma(out);
        print_json_string(out, slice_of(strings[i]));
    }
    buffer_add_char(out, ']');
}

static bool is_utf8(const char *string) {
    return string[unicode_valid_size(slice_of(string))] == '\0';
}

tagline_status tagline_options_add_sentence(tagline_options *options, const char *name,
                                            const char *const *tokens, const char *const *tags,
                                            size_t count) {
    for (size_t t = 0; t < count; t++)
        if (!is_utf8(tokens[t]) || !is_utf8(tags[t]))
            return fail_at(name, 0, "token %zu or its tag is not UTF-8 text; convert it to UTF-8", t + 1);
    MemoryData *file;
    TRY(find_or_add(options, name, nullptr, &file));
    buffer_add_char(&file->bytes, '{');
    add_list(&file->bytes, "tokens", tokens, count);
    add_list(&file->bytes, "tags", tags, count);
    buffer_add_string(&file->bytes, "}\n");
    return buffer_status(&file->bytes);
}

tagline_status tagline_options_add_sequence(tagline_options *options, const char *name,
                                            const tagline_sequence *sequence) {
    if (sequence->numbers.rows && !sequence->tags)
        return fail(TAGLINE_ERROR_USAGE, "a sequence has no tags; give it one for each row");
    MemoryData *file;
    TRY(find_or_add(options, name, &MATRIX_READER, &file));
    return matrices_add(file, sequence);
}
