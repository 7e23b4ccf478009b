/* Bytes behind a path, for the unit tests and fuzz targets of code that opens files. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/slice.h"

typedef struct {
    int descriptor;
    char path[32];
} MemoryFile;

static inline MemoryFile memory_file_new(Slice bytes) {
    MemoryFile file = {.descriptor = memfd_create("test", 0)};
    if (file.descriptor < 0 || write(file.descriptor, bytes.data, bytes.size) != (ssize_t)bytes.size)
        abort();
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

static inline void memory_file_free(const MemoryFile *file) {
    close(file->descriptor);
}
