/* Documents from a file of any format, one at a time, in bounded memory. */
#pragma once

#include "base/arena.h"
#include "base/listener.h"
#include "text/document.h"
#include "text/features.h"
#include "text/input.h"
#include "text/offsets.h"
#include "text/problems.h"
#include "text/tagset.h"
#include "text/tokeniser.h"

typedef enum {
    FORMAT_BY_NAME,
    FORMAT_REDACTED, /* this and the next four can be written; all but this can be read */
    FORMAT_COLUMNS,
    FORMAT_CONLLU,
    FORMAT_JSONL,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_TEXT,
    FORMAT_LINES,
    FORMAT_TOKENS,
} Format;

/* The format that a file's suffix shows, or FORMAT_BY_NAME if it shows none. */
Format format_by_name(Slice name);

/* ON_ERROR_LIST is for `check`: it skips too, but keeps the errors among the problems, and warns of none. */
typedef enum { ON_ERROR_STOP, ON_ERROR_SKIP, ON_ERROR_LIST } OnError;

typedef struct FormatReader FormatReader;
typedef struct Cutter Cutter;

/* Data that is read in place of the file of its name. */
typedef struct MemoryData {
    struct MemoryData *next;
    const FormatReader *kind; /* that alone knows these bytes, which count as FORMAT_JSONL; null for text */
    Buffer bytes;
    char name[];
} MemoryData;

/* The one of that name in a list, or null. */
MemoryData *memory_data_find(MemoryData *files, const char *name);

/* The user's options. Strings are null where not given. */
typedef struct {
    Format format;
    TagKind tag_kind;
    const char *word, *label, *sequence, *features, *label_names, *encoding;
    const char *label_field;  /* stands for `label` in CoNLL-U, where that is not given */
    const FeatureSet *known;  /* what the steps must consist of, as a model's do; null to learn that */
    bool keeps_json_features; /* labelled records keep them among their other keys too, as others do */
    OnError on_error;
    OffsetUnit offsets; /* of a paragraph's place in its file */
    MemoryData *in_memory;
} ReadOptions;

/* As in --word none. */
static inline bool option_is_none(const char *value) {
    return value && strcmp(value, "none") == 0;
}

/* For a file that goes with the one that taught `set`. It may have its named columns in another order.
 * Options that already know their features stay as they are. */
ReadOptions read_options_following(ReadOptions options, const FeatureSet *set);

/* The CoNLL-U fields that hold the tags. */
static inline const char *conllu_label(const ReadOptions *options) {
    return options->label ? options->label : options->label_field ? options->label_field : "upos";
}

/* Why a file is read. All of it but the struct itself must outlive the reader. */
typedef struct {
    const ReadOptions *options;
    const Listener *listener; /* hears of skipped records and unused columns */
    bool needs_labels;        /* if not, tags are left empty, and a file of any other name is running text */
    Problems *problems;       /* takes what was repaired or left out; may be null */
    const Tokeniser *tokeniser; /* that will split the text; if given, it bounds the tokens of a record */
    FeatureSet *learned;        /* a corpus's: is filled in, or starts as a copy of the known; may be null */
    WaitHook before_waiting;    /* the moment to answer the documents read so far; may be zero */
    WaitHook before_telling;    /* of a piece: returns once those before it are read; may be zero */
} ReadJob;

/* Callers may look at the first two members, and set the third before reading. The rest is for the formats.
 */
typedef struct {
    Format format;           /* never FORMAT_BY_NAME */
    const char *label_field; /* once read: the CoNLL-U fields that gave the tags, or null */
    bool keeps_rows;         /* in Document.rows; at first, for unlabelled columns and CoNLL-U */
    ReadJob job;
    const char *path;
    Input *input;
    const FormatReader *kind;
    void *state;       /* the format's own: `state_size` bytes, zeroed */
    size_t piece_size; /* the bytes of the latest piece that was cut off */
    bool has_started;
} Reader;

/* Every successful open needs a close. `path` must outlive the documents. */
Status reader_open(Reader *reader, const char *path, const ReadJob *job);

/* Reads the next document into `arena`, or sets `done`. It waits for no more input than that takes.
 * Without labels, a long document comes in pieces, cut where BLOCK_TOKENS would cut it anyway.
 * Running text is left unsplit, so that document_split() can do that work on another thread. */
Status reader_next(Reader *reader, Arena *arena, Document *document, bool *done);

/* Accepts a zeroed Reader. */
void reader_close(Reader *reader);

/* Gives the unsplit records their sentences, and drops any sentence whose record has given it up. */
Status document_split(Document *document, const Tokeniser *tokeniser, Arena *arena);

/* Reads one JSON record with "features", and perhaps "tokens", as docs/formats.md describes it, for a model
 * of `set`. A record of no steps gives a zeroed sentence. `name`, such as "features", stands in messages. */
Status sentence_from_json(const char *name, Slice record, const FeatureSet *set, Arena *arena,
                          Sentence *sentence);

/* Appends the part of a joined tag, such as NOUN+Number=Sing, that came from label column `index`. */
void joined_tag_add_part(Slice tag, int index, int count, Buffer *out);

/* What a format supplies */

struct FormatReader {
    size_t state_size;
    /* `document` comes zeroed, but for its path, and `done` false. */
    Status (*next)(Reader *reader, Arena *arena, Document *document, bool *done);
    void (*close)(void *state); /* frees what the state holds; may be null */
    const Cutter *cutter;       /* Null unless its files can be cut into pieces */
};

extern const FormatReader TABLE_READER, CONLLU_READER, JSON_READER;
extern const FormatReader TEXT_READER, LINES_READER, TOKENS_READER;

/* What the steps consist of, so far. Null if nobody wants features. */
static inline const FeatureSet *reader_features(const Reader *reader) {
    return reader->job.options->known ? reader->job.options->known : reader->job.learned;
}

/* The same, or null if that is not for this file to say. */
static inline FeatureSet *reader_learned_features(const Reader *reader) {
    return reader->job.options->known ? nullptr : reader->job.learned;
}

/* Whether every step must have features. Where none must, JSON records may still bring them. */
bool reader_wants_features(const Reader *reader);

/* Fails if the options or the format do not go with the features. */
Status reader_check_features(const Reader *reader);

/* Says that steps are `count` numbers without names, as a matrix's rows are. The first call teaches a corpus
 * that; later ones, and those for a model, fail if it does not fit. Words stay empty if the set lacks them.
 */
Status reader_take_vectors(const Reader *reader, size_t line, size_t count, bool has_words);

/* "each step must have ..., but FOUND; CURE" */
Status reader_fail_features(const Reader *reader, size_t line, const char *found, const char *cure);

/* Fails, naming --encoding, unless `text` is UTF-8 with no NUL. It starts on `line` and may span several. */
Status reader_check_text(const Reader *reader, Slice text, size_t line);

/* A record is tagged whole, at up to 200 bytes a token, and this many keep that under a gigabyte. */
enum { MOST_RECORD_TOKENS = 4000000 };

/* Whether running text would split into more tokens than that. */
bool reader_is_too_much(const Reader *reader, Slice text);
Status reader_fail_too_much(const Reader *reader, size_t line);

/* The reader of a piece calls this before it warns, or changes what it shares with the other pieces. */
static inline Status reader_await_turn(const Reader *reader) {
    WaitHook hook = reader->job.before_telling;
    return hook.call ? hook.call(hook.context) : TAGLINE_OK;
}

/* Takes the outcome of reading one record. A data error under --on-error skip becomes a warning and
 * TAGLINE_OK, and sets `is_skipped`. Any other status is returned as it is. */
Status reader_forgive(const Reader *reader, Status status, bool *is_skipped);
