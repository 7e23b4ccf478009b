/* The top of a column or CSV file, from which its layout is learned. */
#pragma once

#include "text/reader.h"
#include "text/readers/cells.h"

typedef struct {
    Slice text;
    size_t number;
    bool follows_blank;
} SampleLine;

/* Its lines lie in the input's buffer, and last until more is read. */
typedef struct {
    Slice text;
    Buffer lines;        /* SampleLine[]: all but blank lines and -DOCSTART- */
    bool has_plain_line; /* one that does not start with '#' */
} Sample;

/* A stream that is being tagged gives only its first sentence, so that the answer to it need not wait. */
Status sample_take(const Reader *reader, Sample *sample);

static inline size_t sample_count(const Sample *sample) {
    return BUFFER_COUNT(&sample->lines, SampleLine);
}

static inline const SampleLine *sample_at(const Sample *sample, size_t index) {
    return &BUFFER_ITEMS(&sample->lines, const SampleLine)[index];
}

/* Lines that may be comments have no say in the layout, unless there are no others. */
static inline bool sample_counts(const Sample *sample, size_t index) {
    return !sample->has_plain_line || sample_at(sample, index)->text.data[0] != '#';
}

/* The separator that most lines have. */
Dialect sample_dialect(const Sample *sample, const Reader *reader);

#define DOCUMENT_START "-DOCSTART-"

static inline bool is_document_start(Slice cell) {
    return slice_starts_with(cell, DOCUMENT_START);
}
