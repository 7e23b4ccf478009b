/* What `check` learns of labelled files: their sizes, labels, repeats and problems. */
#pragma once

#include "text/corpus.h"

/* A sentence is looked for in this many of the first files. */
enum { MOST_COMPARED_FILES = 64 };

typedef struct {
    size_t line;      /* 0 if it concerns the whole file */
    const char *kind; /* a short name, such as "stray_tag" */
    const char *message;
    bool is_error; /* training would stop at it */
} Finding;

typedef struct {
    const char *path;
    Buffer findings; /* Finding[], by line */
    size_t error_count;
    bool is_read; /* if not, an error stopped the reading, and the rest is zero */

    Scheme scheme;
    FeatureSet features;
    Counter labels;
    size_t documents, sentences, tokens, spans, longest_sentence;
    size_t distinct_words;
    size_t unseen_tokens;               /* whose word the first file lacks */
    size_t duplicates;                  /* sentences with the words of an earlier one in this file */
    size_t shared[MOST_COMPARED_FILES]; /* sentences with the words of one in each earlier file */
} FileAudit;

typedef struct {
    FileAudit *files;
    size_t file_count, error_count;
    Arena arena;
} Audit;

/* Bad data gives findings, and not a failure. The audit needs freeing whatever the status. */
Status audit_files(const char *const *paths, size_t count, const ReadOptions *options,
                   const Listener *listener, Audit *audit);

void audit_free(Audit *audit);
