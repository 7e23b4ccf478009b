/* The names of numbered tags, from --label-names. */
#pragma once

#include "base/arena.h"

typedef struct {
    Slice *names;
    size_t count;
} LabelNames;

/* `option` is a list with commas, or a file that holds one or has a name on each line. A list may keep the
 * brackets and quotes that Python prints around it. */
Status label_names_read(const char *option, Arena *arena, LabelNames *names);

/* Gives a label that is a number its name. */
Status label_names_apply(const LabelNames *names, const char *path, size_t line, Slice *label);
