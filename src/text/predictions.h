/* A tagger's output as conlleval takes it: a token a line, with the gold and the predicted tag last. */
#pragma once

#include "base/listener.h"
#include "text/mistakes.h"

/* The user's options. Strings are null where not given. */
typedef struct {
    const char *delimiter;  /* between columns, in place of spaces and tabs */
    const char *sequence;   /* the column that tells sentences apart */
    const char *outside;    /* another name for O */
    const char *background; /* the tag whose runs are no segments */
    bool has_segments;      /* measure them, whatever the tags are like */
    bool is_raw;            /* each tag but O is a span of its own */
    bool is_strict;         /* only well-formed spans count */
} ScoreOptions;

typedef enum { COLUMN_GOLD, COLUMN_FOUND, COLUMN_COUNT } TagColumn;

typedef struct {
    uint16_t tags[COLUMN_COUNT];
} TagPair;

typedef struct {
    size_t token_count, line, name_size;
} PairedSentence;

/* What the tags mean is known only at the end of the file, so they wait as ids, in four bytes a token. */
typedef struct {
    const char *path;
    StringTable tags;
    Buffer pairs;     /* TagPair[tokens] */
    Buffer sentences; /* PairedSentence[] */
    Buffer words;     /* if they were asked for: each followed by a newline */
    Buffer names;     /* of the sentences, end to end */
    size_t longest;   /* sentence, in tokens */
    SchemeSurvey surveys[COLUMN_COUNT];
    size_t document_starts, correct_document_starts;
} Predictions;

/* Reads at least one token, or fails. `predictions` needs freeing whatever the status. */
Status predictions_read(const char *path, const char *encoding, const ScoreOptions *options, bool keeps_words,
                        Predictions *predictions);

/* `mistakes` may be null, and otherwise needs the words. */
Status predictions_score(const Predictions *predictions, const ScoreOptions *options, TagKind kind,
                         const Listener *listener, Scores *scores, Mistakes *mistakes);

void predictions_free(Predictions *predictions);
