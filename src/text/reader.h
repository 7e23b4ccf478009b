/* Documents from a file of any format, one at a time, in bounded memory. */
#pragma once

#include "base/arena.h"
#include "base/listener.h"
#include "text/document.h"
#include "text/tagset.h"
#include "text/tokeniser.h"

typedef enum {
    FORMAT_BY_NAME,
    FORMAT_COLUMNS,
    FORMAT_CONLLU,
    FORMAT_JSONL,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_TEXT,
    FORMAT_LINES,
    FORMAT_TOKENS,
    FORMAT_REDACTED,
} Format;

typedef enum { TAGS_BY_DATA, TAGS_SPANS, TAGS_PLAIN } TagKind;

/* The user's options. Strings are NULL where not given. */
typedef struct {
    Format format;
    TagKind tag_kind;
    const char *word, *label, *sequence, *label_names, *encoding;
    bool skip_bad_records;
} ReadOptions;

typedef struct Reader Reader;

void reader_close(Reader *reader);
