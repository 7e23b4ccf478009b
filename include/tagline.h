/* tagline: a fast neural sequence tagger.
 *
 * Errors     A call that can fail returns a status, and tagline_error() gives its message. The library never
 *            prints, exits or aborts.
 * Ownership  Options, models, sessions, live taggers and scores are yours, until the matching `_free`, which
 *            accepts NULL. Results are their session's. Strings and numbers that you pass are copied or used
 *            only during the call.
 * Threads    A model never changes, and any number of threads may share it. So may options, once they are
 *            set. A session or a live tagger belongs to one thread at a time. The library's own threads end
 *            with the call that started them, so all of these survive fork().
 * Text       UTF-8 throughout. The path "-" is standard input.
 */
#ifndef TAGLINE_H
#define TAGLINE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The library's version, such as "0.1.0". */
const char *tagline_version(void);

/* Errors */

typedef enum {
    TAGLINE_OK,
    TAGLINE_ERROR_USAGE,  /* a fault visible without opening a file, such as an unknown option */
    TAGLINE_ERROR_DATA,   /* bad input, or a training run that diverged */
    TAGLINE_ERROR_MODEL,  /* not a model, a damaged one, or one from a newer version */
    TAGLINE_ERROR_IO,     /* a file could not be read or written */
    TAGLINE_ERROR_MEMORY, /* an allocation failed */
    TAGLINE_STOPPED,      /* the listener asked to stop */
} tagline_status;

/* The calling thread's latest error, one line of the form "FILE:LINE: cause; what to do". */
const char *tagline_error(void);
/* The errno value behind it, or 0. */
int tagline_error_number(void);

/* Options, by the names of the command line's flags */

typedef struct tagline_options tagline_options;

typedef enum {
    TAGLINE_TRAIN = 1 << 0,
    TAGLINE_TAG = 1 << 1,
    TAGLINE_EVAL = 1 << 2,
    TAGLINE_SCORE = 1 << 3,
    TAGLINE_CHECK = 1 << 4,
    TAGLINE_CONVERT = 1 << 5,
    TAGLINE_INFO = 1 << 6,
} tagline_command;

typedef struct {
    const char *name; /* "highway-layers" */
    const char
        *value; /* for help: "N", "FILE", "int8|float"; NULL for a flag, whose value is "on" or "off" */
    const char *help;
    unsigned commands; /* the tagline_command bits that it applies to */
    char letter;       /* its short flag, or 0 */
    bool is_setting;   /* a preset gives it a value, and the model stores it */
} tagline_option;

/* Describes the option at `index`, counting from 0; NULL past the last. */
const tagline_option *tagline_option_at(size_t index);

/* Options at their defaults, or NULL without memory. Calls that take options accept NULL for the defaults. */
tagline_options *tagline_options_new(void);
tagline_status tagline_options_set(tagline_options *options, const char *name, const char *value);
void tagline_options_free(tagline_options *options);

/* Data in memory. Each call appends to a file that exists only in these options, and that is read wherever
 * `name` is given as the path of data. It holds JSON Lines, unless the name's suffix shows another format. */

tagline_status tagline_options_add_bytes(tagline_options *options, const char *name, const char *bytes,
                                         size_t size);
/* Appends a labelled sentence, as a line of JSON. */
tagline_status tagline_options_add_sentence(tagline_options *options, const char *name,
                                            const char *const *tokens, const char *const *tags, size_t count);

/* A row of finite numbers for each step. */
typedef struct {
    const float *values; /* [rows, columns], row after row */
    size_t rows, columns;
} tagline_matrix;

typedef struct {
    tagline_matrix numbers;
    const char *const *tags;   /* [rows] */
    const char *const *tokens; /* [rows], or NULL for steps without words */
    bool continues_document;   /* of the sequence before it; if not, it starts one */
} tagline_sequence;

/* Appends a copy of a labelled sequence of numbers. Its name can then hold nothing but such sequences. */
tagline_status tagline_options_add_sequence(tagline_options *options, const char *name,
                                            const tagline_sequence *sequence);

/* Progress, warnings and stopping */

typedef struct {
    int number, count; /* epoch `number` of `count`, from 1 */
    double loss;       /* the tagging loss per sentence */
    double perplexity; /* of the language models; NaN without them */
    double dev_score;  /* F1 for spans of words, else accuracy, in percent; NaN without dev data */
    double tokens_per_s;
    double seconds; /* with the dev pass */
    bool is_best;
} tagline_epoch;

typedef enum {
    TAGLINE_EVENT_NOTE,     /* `message` tells what is being done */
    TAGLINE_EVENT_WARNING,  /* `message` tells what was repaired, skipped or left out */
    TAGLINE_EVENT_PROGRESS, /* `message` names the stage; sent several times a second */
    TAGLINE_EVENT_EPOCH,    /* `epoch` has ended */
} tagline_event_kind;

typedef struct {
    tagline_event_kind kind;
    const char *message;
    double fraction;     /* of the stage that is done; NaN if unknown */
    double seconds_left; /* NaN if unknown */
    tagline_epoch epoch;
} tagline_event;

/* Never called twice at once. Returning false from a progress event ends the call with TAGLINE_STOPPED. */
typedef bool (*tagline_listener)(const tagline_event *event, void *context);
void tagline_options_listen(tagline_options *options, tagline_listener listener, void *context);

/* Takes the results of the calls on files below, unless the option "output" names a file for them.
 * Returns 0, or an errno value that ends the call with TAGLINE_ERROR_IO. */
typedef int (*tagline_writer)(const char *bytes, size_t size, void *context);
void tagline_options_write_to(tagline_options *options, tagline_writer writer, void *context,
                              bool is_terminal);

/* Models */

typedef struct tagline_model tagline_model;

/* Trains on labelled files, and saves to the option "output" if it is set. `model` may be NULL. */
tagline_status tagline_train(const char *const *paths, size_t count, const tagline_options *options,
                             tagline_model **model);
tagline_status tagline_model_load(const char *path, tagline_model **model);
/* Replaces `path` atomically: after any failure, the old file is whole. */
tagline_status tagline_model_save(const tagline_model *model, const char *path);
/* The bytes of the model's file, in pieces, and a model from a copy of such bytes. */
tagline_status tagline_model_to_bytes(const tagline_model *model, tagline_writer writer, void *context);
tagline_status tagline_model_from_bytes(const char *bytes, size_t size, tagline_model **model);
void tagline_model_free(tagline_model *model);

/* What a model needs of each step, and what it gives. */
typedef struct {
    size_t number_count;
    bool takes_words, takes_symbols;
    bool knows_names; /* it was trained on a table with a header or on JSON objects */
    bool gives_spans; /* a model of plain tags for words gives neither spans nor segments */
    bool gives_segments;
} tagline_traits;

tagline_traits tagline_model_traits(const tagline_model *model);

/* Tagging */

/* Holds packed weights, scratch memory and a cache of words. Keep it: it grows faster with use. */
typedef struct tagline_session tagline_session;

/* Not NUL-terminated. */
typedef struct {
    const char *data;
    size_t size;
} tagline_string;

/* A labelled stretch: an entity with its type, a token with its tag, or a segment with its label.
 * A segment, or a step without a word, has no text, and its start and end count steps. */
typedef struct {
    tagline_string text;
    size_t start, end; /* in the result's text, in code points unless the option "offsets" says otherwise */
    const char *label;
    int label_index;  /* in tagline_session_labels() */
    float confidence; /* of a segment: the mean of its steps' */
} tagline_span;

/* Lasts until the session's next call, and points into the text that you passed. */
typedef struct {
    tagline_string text; /* the running text, or the tokens joined by spaces; empty without words */
    const tagline_span *tokens, *spans;
    size_t token_count, span_count;
    const tagline_span *segments; /* runs of one plain tag or, under span tags, the spans */
    size_t segment_count;
} tagline_result;

/* Running text or, if `tokens` or `numbers` or both are set, one sequence. At most 64 MB of text and 4
 * million steps. With a `format`, such as "jsonl" or "csv", the text is read as a file of that suffix would
 * be. */
typedef struct {
    tagline_string text;
    const tagline_string *tokens;
    size_t token_count;
    tagline_matrix numbers;
    const char *format;
} tagline_input;

/* Takes the listener and the options threads, batch, precision, recall-bias, min-confidence and offsets.
 * The model must outlive the session. */
tagline_status tagline_session_new(const tagline_model *model, const tagline_options *options,
                                   tagline_session **session);
void tagline_session_free(tagline_session *session);

/* Every label that a token, a span or a segment can have. They last as long as the session. */
const char *const *tagline_session_labels(const tagline_session *session, size_t *count);

tagline_status tagline_tag(tagline_session *session, const char *text, const tagline_result **result);
tagline_status tagline_tag_tokens(tagline_session *session, const char *const *tokens, size_t count,
                                  const tagline_result **result);
tagline_status tagline_tag_matrix(tagline_session *session, tagline_matrix numbers,
                                  const tagline_result **result);
/* Gives `count` results, the same as a call for each input would, but in batches and on threads.
 * It is fastest with 100 kB or more for each thread. */
tagline_status tagline_tag_many(tagline_session *session, const tagline_input *inputs, size_t count,
                                const tagline_result **results);

/* Tagging one step at a time, with a model that was trained with the option "causal" */

typedef struct tagline_live tagline_live;

/* Only the parts that the model takes are needed. */
typedef struct {
    const float *numbers;
    size_t number_count;
    const char *token;
    const char *const *symbols; /* each with its column's name, as in "tool=forceps" */
    size_t symbol_count;
} tagline_step;

/* Where a span ends is not yet known, so its tags are those that go on, such as B- and I-. */
typedef struct {
    const char *label; /* lasts as long as the live tagger */
    int label_index;   /* as a session would number it */
    float probability;
} tagline_live_tag;

/* Takes the options precision and recall-bias. The model must outlive it. */
tagline_status tagline_live_new(const tagline_model *model, const tagline_options *options,
                                tagline_live **live);
/* Gives the tag of this step, from it and those before it. It allocates nothing. A step that is refused is
 * not counted, and the sequence can go on. */
tagline_status tagline_live_step(tagline_live *live, const tagline_step *step, tagline_live_tag *tag);
/* The same for a JSON record of one step, such as {"features": [{"tool": "forceps"}]}. Parsing allocates. */
tagline_status tagline_live_step_json(tagline_live *live, const char *record, tagline_live_tag *tag);
/* The next step starts a new sequence. */
void tagline_live_restart(tagline_live *live);
void tagline_live_free(tagline_live *live);

/* Scores, in percent */

typedef struct {
    const char *label;
    double precision, recall, f1;
    size_t gold, found, correct;
} tagline_label_score;

typedef struct {
    size_t tokens;
    double accuracy;
    bool has_spans;              /* if not, each token counts as a span */
    tagline_label_score overall; /* its label is "" */
    const tagline_label_score *labels;
    size_t label_count;
    bool has_segments; /* the model labels a timeline; if not, the rest is 0 */
    double edit;       /* the segmental edit score; NaN if a sequence has too many segments */
    double f1_at_10, f1_at_25, f1_at_50; /* of segments, at these percentages of overlap */
} tagline_scores;

/* Tags a labelled file, and gives the figures that tagline_eval() prints. The option "html" works too. */
tagline_status tagline_evaluate(const tagline_model *model, const char *path, const tagline_options *options,
                                tagline_scores **scores);
void tagline_scores_free(tagline_scores *scores);

/* The commands on files, as the manual describes them */

tagline_status tagline_tag_files(const tagline_model *model, const char *const *paths, size_t count,
                                 const tagline_options *options);
tagline_status tagline_eval(const tagline_model *model, const char *path, const tagline_options *options);
tagline_status tagline_score(const char *path, const tagline_options *options);
tagline_status tagline_check(const char *const *paths, size_t count, const tagline_options *options);
tagline_status tagline_convert(const char *path, const tagline_options *options);
tagline_status tagline_info(const tagline_model *model, const tagline_options *options);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
