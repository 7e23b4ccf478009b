/* When jansson cannot grow its buffer, it drops a byte and goes on. The only trace is in errno, which it
 * clears to convert a number. So it gets the text in pieces that end with a number, and errno is read between
 * them. */
#include "base/json_load.h"

#include <ctype.h>
#include <errno.h>

typedef struct {
    Slice rest;
    bool is_out_of_memory;
} Pieces;

static size_t next_piece(void *room, size_t capacity, void *context) {
    Pieces *pieces = context;
    pieces->is_out_of_memory |= errno == ENOMEM;
    size_t most = pieces->is_out_of_memory ? 0 : MIN(capacity, pieces->rest.size), size = 0;
    if (most == 0)
        return 0;
    while (size < most && !isdigit((unsigned char)pieces->rest.data[size]))
        size++;
    while (size < most && isdigit((unsigned char)pieces->rest.data[size]))
        size++;
    memcpy(room, pieces->rest.data, size);
    pieces->rest = slice_between(pieces->rest, size, pieces->rest.size);
    return size;
}

Status json_load_slice(Slice text, size_t flags, json_t **value, json_error_t *error) {
    Pieces pieces = {.rest = text};
    errno = 0;
    *value = json_load_callback(next_piece, &pieces, flags, error);
    if (!pieces.is_out_of_memory && errno != ENOMEM && (*value || error->text[0]))
        return TAGLINE_OK;
    json_decref(*value);
    *value = nullptr;
    return fail_memory();
}
