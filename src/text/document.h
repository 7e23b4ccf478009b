/* What every reader yields, and the tagger fills in. All of it lives in the arena that it was read into. */
#pragma once

#include <stdint.h>

#include "base/slice.h"

/* A long document is cut into blocks, each of as many whole sentences as fit this many tokens.
 * A longer sentence is a block of its own. Nothing crosses from one block to the next. */
enum { BLOCK_TOKENS = 2000 };

/* Adds a sentence to the count of its block, which is 0 at a document's start, and tells if it starts one. */
static inline bool starts_new_block(size_t *block_tokens, size_t sentence_tokens) {
    bool starts = *block_tokens == 0 || *block_tokens + sentence_tokens > BLOCK_TOKENS;
    *block_tokens = (starts ? 0 : *block_tokens) + sentence_tokens;
    return starts;
}

/* What a step has beside its word, or in place of one. */
typedef struct {
    const float *numbers; /* [FeatureSet.number_count], finite and as written */
    const Slice *symbols; /* each names its column too, as "pos=NN" does */
    size_t symbol_count;
} Features;

/* A step of a sequence. */
typedef struct {
    Slice word; /* valid UTF-8, as written; in a record with a text, a slice of that text */
    Slice tag;  /* as written; empty in unlabelled input */
    size_t line;
    const Features *features; /* Null without any */
} Token;

/* Tokens start .. end of one sentence. */
typedef struct {
    size_t start, end;
    Slice label;
} Span;

/* One way to tag a sentence. */
typedef struct {
    int32_t *tags;      /* [tokens] ids in the model's TagSet */
    float *confidence;  /* [tokens] P(tag[t]), or null if confidences were not asked for */
    float *link;        /* [tokens] P(tag[t] | tag[t - 1]), or null likewise */
    double probability; /* of the whole path, when there are confidences */
} Path;

/* P(tag[start .. end]): the chance that exactly this span is right. */
static inline float path_span_confidence(const Path *path, size_t start, size_t end) {
    float confidence = path->confidence[start];
    for (size_t t = start + 1; t < end; t++)
        confidence *= path->link[t];
    return confidence;
}

typedef struct {
    Token *tokens; /* at least one */
    size_t token_count;
    bool *is_attached; /* [tokens] no space stood before it; null unless a table tells, as CoNLL-U does */
    Span *spans;       /* the right answers, in order, once a corpus of span tags is resolved */
    size_t span_count;
    Path *paths; /* the predictions, best first */
    size_t path_count;
} Sentence;

/* Bytes start .. end of a record's text. */
typedef struct {
    size_t start, end;
    Slice label;
} TextSpan;

/* The unit that output lines up with: a JSON record, a paragraph, a line, or a sentence of a table.
 * A record is never divided between documents. */
typedef struct {
    Slice text; /* valid UTF-8, of which its words are slices; its data is null for a sentence of a table */
    size_t first_sentence, sentence_count; /* in its document; blank and skipped records have none */
    size_t line;

    Slice name;       /* of a sequence: its value in the column or under the key of sequences; may be empty */
    Slice other_keys; /* JSON members to pass through, as `"id": 7, "meta": {}`; may be empty */
    TextSpan *spans;  /* the right answers, if `has_spans`: in order, apart, and with no space at an edge */
    size_t span_count;

    Slice id;       /* JSON: what copies of the record by several annotators share; may be empty */
    double recency; /* of this copy: the greater, the newer */

    Slice after;   /* running text: the line ends or the space between `text` and the next document */
    size_t offset; /* running text: where `text` starts in its file, if `has_offset` */

    bool has_offset;
    bool has_spans;  /* labelled by character offsets, and not by a tag for each token */
    bool is_unsplit; /* has no sentences until document_split() */
    bool is_skipped; /* stands for a bad record that was passed over, and has nothing but a line */
} Record;

typedef enum {
    ROW_TOKEN,          /* the document's next token */
    ROW_BLANK,          /* may hold spaces and tabs */
    ROW_DOCUMENT_START, /* -DOCSTART- */
    ROW_HEADER,         /* the names of the columns */
    ROW_OTHER,          /* a comment, a title, or a multiword range or empty node of CoNLL-U */
    ROW_SKIPPED,        /* a line of a skipped record, which may not be valid UTF-8 */
} RowKind;

/* A line of a column or CoNLL-U file, as it was written. */
typedef struct {
    Slice text;
    RowKind kind;
    uint32_t end_size; /* its line end follows `text` in memory; 0 only at the end of the file */
} Row;

static inline Slice row_end(const Row *row) {
    return (Slice){row->text.data + row->text.size, row->end_size};
}

enum { MOST_LABEL_COLUMNS = 4 };

/* The columns whose values are joined into a tag, counted from 0. */
typedef struct {
    int at[MOST_LABEL_COLUMNS];
    int count;
} LabelColumns;

typedef struct {
    Sentence *sentences; /* may be none */
    size_t sentence_count;
    Record *records; /* every sentence is in one; may be none, as for a file's last blank lines */
    size_t record_count;
    const char *path; /* as given to the reader, and not copied */

    /* Only where the reader keeps them: all documents' rows, end to end, are the file. */
    Row *rows;
    size_t row_count;
    char separator; /* of the columns: mostly a tab or a space */

    Slice blank_lines; /* running text: the bytes before its record, or all that it has */

    bool follows_bom; /* it is the first of a file that starts with a byte-order mark */
    bool is_marked;   /* the file delimits it: by -DOCSTART-, "# newdoc" or the key "document" */
} Document;
