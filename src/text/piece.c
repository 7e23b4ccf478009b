#include "text/piece.h"

#include <stdlib.h>

enum {
    SAMPLE_BYTES = 4 << 10,
    MOST_GROWTH = 32, /* of a piece's bytes, over what was asked for; a sequence may be long */
    MOST_EXCESS = 4,  /* of its lines, since threads would idle while one tags it */
};

static size_t weigh(const Cutter *cutter, size_t bytes, size_t lines) {
    return lines + bytes / (cutter->bytes_per_token ? cutter->bytes_per_token : MEMORY_PER_TOKEN);
}

static size_t bytes_for(Reader *whole, size_t weight) {
    Slice sample = input_look_ahead(whole->input, SAMPLE_BYTES);
    size_t lines = count_plain_lines(sample).count;
    return weight * sample.size / (1 + weigh(whole->kind->cutter, sample.size, lines));
}

/* Looks ever further ahead for the first place to cut after `least` bytes. `bytes` stays empty without one.
 */
static Status find_bytes(Reader *whole, size_t least, Slice *bytes) {
    size_t most = MOST_GROWTH * least, likely = MAX(least, whole->piece_size);
    for (size_t reach = likely + likely / 8;; reach *= 2) {
        reach = MIN(reach, most);
        Slice ahead = input_look_ahead(whole->input, reach), lines = ahead;
        while (lines.size && lines.data[lines.size - 1] != '\n')
            lines.size--;
        size_t cut = 0;
        if (lines.size > least) {
            const char *end = memchr(lines.data + least, '\n', lines.size - least);
            TRY(whole->kind->cutter->find(whole, lines, (size_t)(end + 1 - lines.data), &cut));
        }
        *bytes = slice_between(lines, 0, cut);
        if (cut || ahead.size < reach || reach == most)
            return TAGLINE_OK;
    }
}

static Status open_piece(Reader *whole, Slice bytes, size_t lines, Arena *arena, Reader *reader) {
    bytes = arena_copy(arena, bytes);
    TRY(arena_status(arena));
    *reader = *whole;
    reader->input = nullptr;
    reader->state = calloc(1, whole->kind->state_size);
    Status status =
        reader->state ? input_hand_over(whole->input, bytes, lines, &reader->input) : fail_memory();
    if (status != TAGLINE_OK) {
        reader_close(reader);
        return status;
    }
    if (whole->kind->cutter->share)
        whole->kind->cutter->share(whole->state, reader->state);
    whole->has_started = true;
    whole->piece_size = bytes.size;
    return TAGLINE_OK;
}

Status piece_cut(Reader *whole, size_t weight, Arena *arena, Piece *piece) {
    *piece = (Piece){};
    const Cutter *cutter = whole->kind->cutter;
    bool is_ready = false;
    if (cutter)
        TRY(cutter->prepare(whole, &is_ready));
    if (!is_ready)
        return TAGLINE_OK;
    Slice bytes;
    TRY(input_peek(whole->input, 0, &bytes)); /* passes a byte-order mark */
    bytes.size = 0;
    TRY(find_bytes(whole, bytes_for(whole, weight), &bytes));
    PlainLines lines = count_plain_lines(bytes);
    if (!lines.count || lines.has_other_ends || lines.count > MOST_EXCESS * weight)
        return TAGLINE_OK;
    TRY(open_piece(whole, bytes, lines.count, arena, &piece->reader));
    piece->weight = weigh(cutter, bytes.size, lines.count);
    return TAGLINE_OK;
}
