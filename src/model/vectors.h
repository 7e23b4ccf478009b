/* Pretrained word vectors, each quantised to bytes: vector[i] = scale * values[i]. */
#pragma once

#include "base/listener.h"
#include "base/string_table.h"

static constexpr int MOST_VECTOR_WIDTH = 4096;

/* A zeroed Vectors is empty. */
typedef struct {
    StringTable words; /* in NFC, in the file's order */
    int width;
    Buffer values; /* int8_t[words, width] */
    Buffer scales; /* float[words] */
} Vectors;

/* Reads GloVe, fastText or word2vec vectors: the first `limit` words, or all for 0.
 * The vectors need freeing whatever the status. */
Status vectors_read(const char *path, size_t limit, const Listener *listener, Vectors *vectors);

void vectors_free(Vectors *vectors);
