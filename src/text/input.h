/* The bytes or lines of a file, of a member of an archive, or of standard input. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

typedef struct Input Input;

enum { LONGEST_LINE = 64 << 20 };

/* Looks through the compression that the name's suffix shows. ARCHIVE:MEMBER picks a member.
 * `encoding` is an iconv name, or null to take the bytes as they are. `path` is not copied. */
Status input_open(const char *path, const char *encoding, Input **input);

/* Borrows `bytes`, and reads them as a file of that name. */
Status input_open_bytes(const char *name, Slice bytes, Input **input);

/* The next line, without its LF, CRLF or CR, and without the file's byte-order mark.
 * Valid until the next call. Its data is null at the end. It is not checked to be UTF-8. */
Status input_line(Input *input, Slice *line);

/* The LF, CRLF or CR that ended the latest line and follows it in memory; empty at the end of the file. */
Slice input_line_end(const Input *input);

/* As input_line(), but a line longer than `limit` comes in pieces of `limit` bytes that have no line end.
 * A piece may stop inside a character. */
Status input_line_piece(Input *input, size_t limit, Slice *piece);

/* Makes the next call give the latest line, or piece, again. */
void input_unread_line(Input *input);

/* Whether a byte-order mark was passed over. Known once something has been read. */
bool input_has_bom(const Input *input);

/* The number of the latest line, from 1. */
size_t input_line_number(const Input *input);

/* Shows the unread bytes: at least `size` of them, unless the input ends first. */
Status input_peek(Input *input, size_t size, Slice *bytes);
void input_skip(Input *input, size_t size);

/* Shows the next `size` bytes, or as many as there are without waiting. A failure to read them is kept until
 * they are asked for in another way. */
Slice input_look_ahead(Input *input, size_t size);

/* Passes the next `lines` lines, and makes an input that gives them, with their numbers, from `copy`. */
Status input_hand_over(Input *input, Slice copy, size_t lines, Input **other);

typedef struct {
    size_t count;        /* of those that end in LF or CRLF */
    bool has_other_ends; /* a CR stands before something else */
} PlainLines;

PlainLines count_plain_lines(Slice text);

/* The size of the line end that follows the first `after` unread bytes; 0 if none does. */
Status input_peek_line_end(Input *input, size_t after, size_t *size);

/* The name of the file or member, without a compression suffix. */
Slice input_name(const Input *input);

/* Whether it is a pipe or a terminal, where looking ahead may mean waiting. */
bool input_is_stream(const Input *input);

/* A failure of its call ends the read that made it. */
typedef struct {
    Status (*call)(void *context);
    void *context;
} WaitHook;

/* The hook is called when a stream has run dry, just before a read waits for more. */
void input_before_waiting(Input *input, WaitHook hook);

void input_close(Input *input);
