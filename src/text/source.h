/* Where an Input's bytes come from: a file, standard input, or a member of an archive. */
#pragma once

#include "base/buffer.h"

typedef struct {
    const char *path;
    int descriptor;
    bool is_stream;
    struct archive *archive; /* Null unless compressed */
    Buffer name;             /* of the file or member, without a compression suffix */
} Source;

/* Needs a close whatever the status. */
Status source_open(Source *source, const char *path);

/* Reads up to `*size` bytes, and sets it to their number, which is 0 only at the end. */
Status source_read(Source *source, char *bytes, size_t *size);

/* Whether a stream has nothing to give for the time being. */
bool source_is_dry(const Source *source);

void source_close(Source *source);
