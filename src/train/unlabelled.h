/* The text of --unlabelled, from which only the language models learn. */
#pragma once

#include "model/batch.h"
#include "text/reader.h"

/* A zeroed one is empty. */
typedef struct {
    Buffer documents; /* Document[] */
    Buffer excerpts;  /* Excerpt[] */
    size_t tokens;
    Arena arena;
} Unlabelled;

/* Reads at least one token, or fails, also where the text takes more than `most_bytes` of memory. */
Status unlabelled_read(Unlabelled *text, const char *path, const ReadJob *job, size_t most_bytes);

/* Appends excerpts, each drawn at random, until they have `tokens` tokens. */
void unlabelled_draw(const Unlabelled *text, uint64_t key, int tokens, Buffer *excerpts);

void unlabelled_free(Unlabelled *text);
