/* Lets several threads parse one file. Its reader only cuts off pieces, at places where nothing carries over,
 * and each piece gets a reader of its own, which gives the documents that the file's would have given. */
#pragma once

#include "text/reader.h"

typedef struct {
    Reader reader; /* needs reader_close(), which must come before its file's reader reads or is closed */
    size_t weight; /* about its tokens, or its memory in units of a token's */
} Piece;

/* The bytes of input that weigh as much as a token. */
enum { MEMORY_PER_TOKEN = 64 };

/* Cuts off about `weight`, into `arena`, without waiting for input. The piece stays zeroed if there is no
 * sure place to cut. Only for reading without labels. */
Status piece_cut(Reader *whole, size_t weight, Arena *arena, Piece *piece);

/* What a format supplies */

struct Cutter {
    size_t bytes_per_token; /* as a guess; 0 where a line is a token */

    /* Reads what tells the layout, unless that is done. Sets `is_ready` if nothing read so far bears on the
     * next document. */
    Status (*prepare)(Reader *whole, bool *is_ready);

    /* Sets `cut`, which comes as 0, to the start of a line from `from` on that a new reader may begin with.
     * `lines` are the next of the file. Each ends in LF or CRLF, and one of them ends at `from`. */
    Status (*find)(Reader *whole, Slice lines, size_t from, size_t *cut);

    /* Gives a piece's zeroed state what it shares with its file's. May be null. */
    void (*share)(void *whole_state, void *piece_state);
};

/* Takes the first of such lines, without its end. */
static inline Slice cut_line(Slice *lines) {
    Slice line = slice_cut(lines, '\n');
    line.size -= line.size && line.data[line.size - 1] == '\r';
    return line;
}

static inline bool lines_have(Slice lines, const char *string) {
    return memmem(lines.data, lines.size, string, strlen(string));
}
