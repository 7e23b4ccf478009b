/* Makes sense of one JSON record, as tagline, Hugging Face, doccano, Prodigy or Label Studio writes it. */
#pragma once

#include <jansson.h>

#include "text/readers/draft.h"
#include "text/readers/figures.h"

/* Keeps its buffers from one record to the next. */
typedef struct {
    const Reader *reader;
    Draft *draft;
    size_t line;
    json_t *object;

    const json_t *words;                      /* the member that gave the tokens, or null */
    const json_t *labels[MOST_LABEL_COLUMNS]; /* those that gave the answers */
    int label_count;
    bool is_left_out; /* rejected, or never annotated */

    bool has_steps;      /* it has features */
    const json_t *steps; /* the member with an item for each; null where each feature has a member */
    size_t step_count;
    bool follows_plain_record; /* one without features, in a file that could have had them */
    Step step;

    Buffer joined_tag, key, marks, places;
} JsonRecord;

/* Fills the draft's text, tokens and answers. */
Status json_record_read(JsonRecord *record);
void json_record_free(JsonRecord *record);

static inline void json_record_note(const JsonRecord *record, ProblemKind kind) {
    problems_add(record->reader->job.problems, kind, record->reader->path, record->line);
}

#define fail_record(record, ...) fail_at((record)->reader->path, (record)->line, __VA_ARGS__)

/* Empty if it is not a string. */
static inline Slice json_slice(const json_t *string) {
    return (Slice){json_is_string(string) ? json_string_value(string) : "", json_string_length(string)};
}

/* The first member with one of these keys whose value is not JSON's null. `keys` ends with nullptr. */
json_t *json_first_of(const json_t *object, const char *const *keys);

/* A label as text. A number is printed into `room`, and is refused unless the options give it a meaning. */
Status json_label(const JsonRecord *record, const json_t *value, char room[NUMBER_ROOM], Slice *label);

/* Features */

/* The option that names these keys, else what the model remembers if the record has that, else null. */
const char *json_chosen_keys(const JsonRecord *record, Keys which);

/* Sets `has_steps`, `steps` and `step_count`. Fails if it must have features and has none. */
Status json_features_find(JsonRecord *record);

/* Gives the draft its steps, once the record's words are found. */
Status json_features_read(JsonRecord *record);

/* Whether they came from this member. */
bool json_features_use(const JsonRecord *record, const json_t *value);

/* Spans of characters */

/* Whether it has the form of a span, or of a Label Studio annotation. */
bool json_is_span(const json_t *item);

/* Gives the draft, which has its text, the spans of `list`. That may be null. */
Status json_spans_read(JsonRecord *record, const json_t *list);
