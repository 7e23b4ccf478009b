/* File names. */
#pragma once

#include <limits.h>

#include "base/slice.h"

/* Whatever the case of `name`. */
bool path_has_suffix(Slice name, const char *suffix);

Slice path_without_compression(Slice name);
bool path_is_archive(Slice name);

/* The file that `path` reads: itself, or the ARCHIVE of ARCHIVE:MEMBER, which is copied to `room`.
 * `member` may be null, and is set to null where there is none. */
const char *path_file(const char *path, char room[PATH_MAX], const char **member);

/* The first line of a small file, or "" if it cannot be read. */
void path_read_line(const char *path, char *line, int capacity);
