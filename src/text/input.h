/* The bytes or lines of a file, of a member of an archive, or of standard input. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

typedef struct Input Input;

/* Looks through compression. `encoding` is an iconv name, or NULL to take the bytes as they are. */
Status input_open(const char *path, const char *encoding, Input **input);

/* The next line, without its LF, CRLF or CR, and without the file's byte-order mark.
 * Valid until the next call. Its data is NULL at the end. It is not checked to be UTF-8. */
Status input_line(Input *input, Slice *line);

/* The number of the latest line, from 1. */
size_t input_line_number(const Input *input);

/* Shows the unread bytes: at least `size` of them, unless the input ends first. */
Status input_peek(Input *input, size_t size, Slice *bytes);
void input_skip(Input *input, size_t size);

/* Whether reading on would have to wait for a pipe or a terminal. */
bool input_would_wait(Input *input);

void input_close(Input *input);
