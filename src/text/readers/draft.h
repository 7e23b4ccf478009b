/* Documents of several records. A format drafts one record at a time, and a gatherer joins them.
 * A draft holds no pointers, so the one that shows a document has ended can wait for the next arena. */
#pragma once

#include "text/reader.h"

enum {
    LARGEST_RECORD = 256 << 20, /* bytes */
    LARGEST_SEQUENCE_GB = 2,    /* of a record with features: its numbers, and likewise its text */
};

/* Some of a draft's bytes. */
typedef struct {
    uint32_t start, size;
} Place;

typedef struct {
    Place word, tag;
    size_t line;
} DraftToken;

typedef struct {
    Place text;
    RowKind kind;
    uint32_t end_size;
} DraftRow;

typedef struct {
    size_t start, end;
    Place label;
} DraftSpan;

/* The features of one token, on their way into a draft. */
typedef struct {
    Buffer numbers; /* float[] */
    Buffer symbols; /* Place[] in its own bytes */
    Buffer bytes;
} Step;

void step_clear(Step *step);
void step_add_symbol(Step *step, Slice symbol);
void step_add_pair(Step *step, Slice name, Slice value); /* the symbol name=value */
Status step_status(const Step *step);
void step_free(Step *step);

typedef enum { STANDS_ALONE, STARTS_DOCUMENT, JOINS_DOCUMENT } Standing;

typedef struct {
    Buffer bytes;
    Buffer tokens, rows, spans; /* DraftToken[] of one sentence, DraftRow[], DraftSpan[] */
    Buffer attached;            /* size_t[]: the tokens with no space before them */
    Buffer numbers, symbols;    /* float[] and Place[] of all the tokens */
    Buffer steps;               /* uint32_t[tokens]: where each one's symbols end; empty without features */
    Record record;              /* its line and flags; the line is 0 if there are only rows */
    Place text, name, other_keys, id;
    bool has_text;
    Standing standing;
} Draft;

static inline Place draft_keep(Draft *draft, Slice bytes) {
    Place place = {(uint32_t)draft->bytes.size, (uint32_t)bytes.size};
    buffer_add_slice(&draft->bytes, bytes);
    return place;
}

/* All that was added to the bytes since they had `size`. */
static inline Place draft_since(const Draft *draft, size_t size) {
    return (Place){(uint32_t)size, (uint32_t)(draft->bytes.size - size)};
}

static inline Slice place_in(Slice bytes, Place place) {
    return (Slice){bytes.data + place.start, place.size};
}

/* Every step of a draft has as many numbers. */
void draft_add_step(Draft *draft, const Step *step);

/* Fails if memory ran out, or if the draft is past a limit. */
Status draft_check(const Draft *draft, const Reader *reader);

/* Leaves of the record only its line, and its rows as ROW_SKIPPED. */
void draft_skip(Draft *draft);

/* A zeroed Gatherer is ready. */
typedef struct {
    Draft draft;
    bool is_held; /* the draft belongs to the next document */
    Buffer sentences, records, rows;
} Gatherer;

/* Fills an empty draft, or sets `done`. */
typedef Status (*Drafter)(Reader *reader, Draft *draft, bool *done);

Status gather_document(Gatherer *gatherer, Drafter drafter, Reader *reader, Arena *arena, Document *document,
                       bool *done);
void gatherer_free(Gatherer *gatherer);
