/* Where results go: the caller's callback, or a file that appears whole or not at all. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"

typedef struct {
    const char *path; /* if set, the results go here, and not to `write` */
    tagline_writer write;
    void *context;
    bool is_terminal;
} Destination;

typedef struct {
    Destination to;
    FILE *file;
    char *target, *temporary; /* NULL where `path` is a device or a pipe, which is written directly */
    bool is_hidden;           /* the temporary file has no name until it is whole */
} Output;

/* Fails at once if the path cannot be written. Every successful open needs a close. */
Status output_open(Output *output, Destination to);
Status output_write(Output *output, Slice bytes);

/* Writes the buffer, or reports its failure, and empties it. */
Status output_drain(Output *output, Buffer *buffer);

/* If `status` is OK, syncs the file and renames it into place; otherwise removes it. Gives the outcome. */
Status output_close(Output *output, Status status);

/* Opens, drains and closes. */
Status output_save(Destination to, Buffer *buffer);

/* Refuses an output path that is the same file as one of the inputs. NULL paths are passed over. */
Status output_spares_inputs(const char *path, const char *const *inputs, size_t count);
