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
    char *target, *temporary; /* Null where `path` is a stream */
    bool is_hidden;           /* the temporary file has no name until it is whole */
} Output;

/* A device, a pipe, or the file that standard output or error goes to. It is added to, and never replaced. */
bool output_is_stream(const char *path);

/* Fails at once if the path cannot be written. Every successful open needs a close. */
Status output_open(Output *output, Destination to);
Status output_write(Output *output, Slice bytes);

/* Writes the buffer, or reports its failure, and empties it. */
Status output_drain(Output *output, Buffer *buffer);

/* If `status` is OK, syncs the file and renames it into place; otherwise removes it. Gives the outcome. */
Status output_close(Output *output, Status status);

/* Opens, drains and closes. */
Status output_save(Destination to, Buffer *buffer);

/* Refuses an output path that is the same file as one of the inputs. Null paths are passed over. */
Status output_spares_inputs(const char *path, const char *const *inputs, size_t count);

/* Whether two paths name one file, which need not exist yet. Either may be null. */
bool outputs_collide(const char *a, const char *b);

/* Removes the temporary files that killed processes left while they wrote `path`. */
void output_sweep(const char *path);
