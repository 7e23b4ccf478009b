/* What the formats with a token in each row share: how rows make sentences and documents. */
#pragma once

#include "text/readers/cells.h"
#include "text/readers/draft.h"

typedef struct {
    RowKind kind;
    Slice word, tag;
    Slice sequence;   /* the name of its sentence, if that is to be kept */
    const Step *step; /* its features, or null */
    bool starts_sentence, starts_document;
    bool is_attached; /* no space stood before the word */
} ParsedRow;

/* Says what `line` is. `row` comes as a token with no word. On a data error, its kind and flags still count.
 */
typedef Status (*RowParser)(Reader *reader, Slice line, ParsedRow *row);

/* The first member of such a format's state. */
typedef struct {
    RowParser parse;
    bool is_in_sentence; /* for the parser to look at */
    Cells cells;         /* for the parser to use */
    Buffer joined_tag;   /* likewise */
    Step step;           /* likewise */

    Gatherer gatherer;
    bool is_in_document;
    /* The latest row, which is held if it starts the next draft. */
    ParsedRow row;
    Slice line;
    size_t line_number;
    bool is_bad, is_held;
} RowReader;

#define NEW_DOCUMENT "newdoc"

/* A line that starts with '#' starts a document if it is "# newdoc". */
ParsedRow rows_comment(Slice line);

Status rows_next(Reader *reader, Arena *arena, Document *document, bool *done);
void rows_close(void *state);
