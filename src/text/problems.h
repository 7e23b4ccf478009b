/* What was repaired or left out in reading labelled data, by line. */
#pragma once

#include "base/buffer.h"
#include "base/listener.h"

typedef enum {
    PROBLEM_OVERLAP,
    PROBLEM_STRAY_TAG,
    PROBLEM_CUT_SPAN,
    PROBLEM_CROSSES_SENTENCES,
    PROBLEM_BLANK_SPAN,
    PROBLEM_SPLIT_TOKEN,
    PROBLEM_BLANK_TOKEN,
    PROBLEM_BLANK_RECORD,
    PROBLEM_TITLE,
    PROBLEM_UNALIGNED_TOKENS,
    PROBLEM_REJECTED,
    PROBLEM_UNANNOTATED,
    PROBLEM_UNTOUCHED_COPY,
    PROBLEM_OTHER_ANNOTATIONS,
    PROBLEM_SKIPPED,
    PROBLEM_KIND_COUNT,
} ProblemKind;

typedef struct {
    ProblemKind kind;
    const char *path;
    size_t line;
} Problem;

/* A zeroed list is empty. */
typedef struct {
    Buffer list;   /* Problem[] */
    Buffer errors; /* under ON_ERROR_LIST: their messages, each followed by a NUL */
} Problems;

/* A short name, such as "overlap", and what happened, such as "a span overlaps a longer one, and ...". */
const char *problem_name(ProblemKind kind);
const char *problem_description(ProblemKind kind);

/* `problems` may be null. A failure shows in the list's sticky flag. */
void problems_add(Problems *problems, ProblemKind kind, const char *path, size_t line);

/* Adds this thread's latest error to `errors`. */
Status problems_keep_error(Problems *problems);

/* Warns once for each kind and file, with the count and the first lines. */
void problems_report(const Problems *problems, const Listener *listener);
