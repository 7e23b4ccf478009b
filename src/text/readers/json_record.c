#include "text/readers/json_record.h"

#include <math.h>
#include <stdio.h>

#include "base/unicode.h"
#include "text/readers/columns.h"

static const char *const TEXT_KEYS[] = {"text", "data", nullptr};
static const char *const TOKEN_KEYS[] = {"tokens", "words", "token", "word", "text", nullptr};
static const char *const TAG_KEYS[] = {"tags", "ner_tags", "labels",   "label",      "tag",
                                       "ner",  "upos",     "pos_tags", "chunk_tags", nullptr};
static const char *const SPAN_KEYS[] = {"annotations", "completions", "spans", "entities",
                                        "label",       "labels",      nullptr};

json_t *json_first_of(const json_t *object, const char *const *keys) {
    for (; *keys; keys++) {
        json_t *member = json_object_get(object, *keys);
        if (member && !json_is_null(member))
            return member;
    }
    return nullptr;
}

static bool is_whole(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number == floor(number) && fabs(number) < 1e9;
}

static Slice spell_whole(const json_t *value, char room[NUMBER_ROOM]) {
    return (Slice){room, (size_t)snprintf(room, NUMBER_ROOM, "%d", (int)json_number_value(value))};
}

Status json_label(const JsonRecord *record, const json_t *value, char room[NUMBER_ROOM], Slice *label) {
    const ReadOptions *options = record->reader->job.options;
    *label = unicode_trim(json_slice(value));
    for (size_t i = 0; i < label->size; i++)
        if ((unsigned char)label->data[i] < ' ')
            return fail_record(record,
                               "the label '%.*s' holds a tab, a line end or another control code; correct it",
                               SHOWN(*label));
    if (label->size)
        return TAGLINE_OK;
    if (!is_whole(value))
        return fail_record(record, "a label is empty, or is neither a string nor a whole number; correct it");
    if (!record->has_steps && !options->label_names && options->tag_kind != TAGS_PLAIN)
        return fail_record(record, "the labels are numbers; give their names in order, as in --label-names "
                                   "O,B-PER,I-PER, or give --tags plain to keep the numbers");
    *label = spell_whole(value, room);
    return TAGLINE_OK;
}

/* Words */

/* Label Studio keeps the text under "data", by a name that the project chose. */
static const json_t *text_in_data(json_t *data) {
    const json_t *only = nullptr;
    const char *key;
    json_t *value;
    if (json_is_string(json_object_get(data, "text")))
        return json_object_get(data, "text");
    size_t strings = 0;
    json_object_foreach(data, key, value) {
        strings += json_is_string(value);
        only = json_is_string(value) ? value : only;
    }
    return strings == 1 ? only : nullptr;
}

static Status find_words(JsonRecord *record, const json_t **text) {
    const char *key = record->reader->job.options->word;
    json_t *object = record->object, *data = json_object_get(object, "data");
    *text = json_first_of(object, TEXT_KEYS);
    record->words = json_first_of(object, TOKEN_KEYS);
    if (key) {
        record->words =
            json_object_get(object, key) ? json_object_get(object, key) : json_object_get(data, key);
        *text = json_is_array(record->words) ? *text : record->words;
    }
    if (!key && json_is_object(*text))
        *text = text_in_data(data);
    *text = json_is_string(*text) ? *text : nullptr;
    record->words = json_is_array(record->words) ? record->words : nullptr;
    if (*text || record->words)
        return TAGLINE_OK;
    if (key)
        return fail_record(record, "this record has no text or tokens under \"%.60s\"; check --word", key);
    return fail_record(record,
                       "this record has no \"text\" string or \"tokens\" list; name its key with --word");
}

/* Prodigy's tokens are objects. */
static const json_t *word_at(const JsonRecord *record, size_t index) {
    const json_t *token = json_array_get(record->words, index);
    return json_is_object(token) ? json_object_get(token, "text") : token;
}

/* Finds the words in the text, with nothing but spaces between them. The draft has a token for each. */
static bool place_words(const JsonRecord *record) {
    Draft *draft = record->draft;
    Slice text = place_in(buffer_slice(&draft->bytes), draft->text);
    size_t at = 0;
    for (size_t i = 0; i < json_array_size(record->words); i++) {
        Slice word = json_slice(word_at(record, i));
        while (word.size > text.size - at || memcmp(text.data + at, word.data, word.size) != 0)
            if (at == text.size || !unicode_is_space(unicode_next(text, &at)))
                return false;
        BUFFER_ITEMS(&draft->tokens, DraftToken)
        [i].word = (Place){draft->text.start + (uint32_t)at, (uint32_t)word.size};
        at += word.size;
    }
    return unicode_trim(slice_between(text, at, text.size)).size == 0;
}

static void join_words(const JsonRecord *record) {
    Draft *draft = record->draft;
    size_t start = draft->bytes.size;
    for (size_t i = 0; i < json_array_size(record->words); i++) {
        if (i)
            buffer_add_char(&draft->bytes, ' ');
        BUFFER_ITEMS(&draft->tokens, DraftToken)[i].word = draft_keep(draft, json_slice(word_at(record, i)));
    }
    draft->text = draft_since(draft, start);
}

/* Where the text and the tokens disagree, the tokens win only if it is they that have the answers. */
static Status read_words(JsonRecord *record, const json_t *text, bool has_tags) {
    Draft *draft = record->draft;
    draft->has_text = true;
    draft->text = draft_keep(draft, json_slice(text));
    for (size_t i = 0; i < json_array_size(record->words); i++) {
        if (!json_is_string(word_at(record, i)))
            return fail_record(record, "token %zu is not a string; put it in quotes", i + 1);
        BUFFER_PUSH(&draft->tokens, DraftToken, {.line = record->line});
    }
    TRY(draft_check(draft, record->reader));
    bool are_placed = text && record->words && place_words(record);
    if (text && record->words && !are_placed)
        json_record_note(record, PROBLEM_UNALIGNED_TOKENS);
    draft->record.is_unsplit = text && !are_placed && !has_tags;
    if (draft->record.is_unsplit) {
        if (reader_is_too_much(record->reader, json_slice(text)))
            return reader_fail_too_much(record->reader, record->line);
        draft->tokens.size = 0;
        record->words = record->reader->job.needs_labels ? record->words : nullptr; /* reported as replaced */
    } else if (!are_placed) {
        join_words(record);
    }
    return buffer_status(&draft->bytes);
}

static void drop_blank_tokens(const JsonRecord *record) {
    Draft *draft = record->draft;
    DraftToken *tokens = BUFFER_ITEMS(&draft->tokens, DraftToken);
    size_t kept = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&draft->tokens, DraftToken); i++)
        if (unicode_trim(place_in(buffer_slice(&draft->bytes), tokens[i].word)).size)
            tokens[kept++] = tokens[i];
        else
            json_record_note(record, PROBLEM_BLANK_TOKEN);
    draft->tokens.size = kept * sizeof *tokens;
}

/* Answers */

static bool is_tag_list(const JsonRecord *record, const json_t *list) {
    const json_t *first = json_array_get(list, 0);
    return record->words && json_is_array(list) && !json_is_array(first) && !json_is_object(first);
}

static Status find_chosen_labels(JsonRecord *record, Slice keys) {
    while (keys.data) {
        Slice key = without_padding(slice_cut(&keys, ','));
        const json_t *list = json_object_getn(record->object, key.data, key.size);
        if (!json_is_array(list))
            return fail_record(record, "this record has no list under \"%.*s\"; check --label", SHOWN(key));
        if (record->label_count == MOST_LABEL_COLUMNS)
            return fail(TAGLINE_ERROR_USAGE, "--label joins at most %d columns", MOST_LABEL_COLUMNS);
        record->labels[record->label_count++] = list;
    }
    return TAGLINE_OK;
}

/* Tags come first, then spans under a usual key, then under any key, and last a list with no spans in it. */
static const json_t *usual_labels(const JsonRecord *record) {
    const json_t *empty = nullptr;
    const char *name;
    json_t *list;
    for (const char *const *key = TAG_KEYS; *key; key++)
        if (is_tag_list(record, list = json_object_get(record->object, *key)) && json_array_size(list))
            return list;
    for (const char *const *key = SPAN_KEYS; *key; key++) {
        const json_t *first = json_array_get(list = json_object_get(record->object, *key), 0);
        if (json_is_array(first) || json_is_object(first))
            return list;
        if (json_is_array(list) && !first && !empty)
            empty = list;
    }
    json_object_foreach(record->object, name, list) {
        if (!empty && list != record->words && json_is_span(json_array_get(list, 0)))
            return list;
    }
    return empty ? empty : record->words ? json_first_of(record->object, TAG_KEYS) : nullptr;
}

static Status find_labels(JsonRecord *record) {
    /* Prodigy and Label Studio's short export leave the key out where an annotator found nothing. */
    static const char *const SIGNS_OF_ANNOTATION[] = {"answer", "annotation_id", nullptr};
    const char *keys = record->reader->job.options->label;
    bool is_annotated = json_first_of(record->object, SIGNS_OF_ANNOTATION);
    if (keys && (!is_annotated || json_object_get(record->object, keys)))
        return find_chosen_labels(record, slice_of(keys));
    record->labels[0] = keys ? nullptr : usual_labels(record);
    record->label_count = json_is_array(record->labels[0]);
    if (!record->label_count && !is_annotated)
        return fail_record(record, "this record has no list of tags or spans; name its key with --label, or "
                                   "write \"spans\": [] if it has no entities");
    return TAGLINE_OK;
}

static Status read_tags(JsonRecord *record) {
    Draft *draft = record->draft;
    size_t count = BUFFER_COUNT(&draft->tokens, DraftToken);
    const char *unit = record->words ? "token" : "step";
    for (int i = 0; i < record->label_count; i++)
        if (json_array_size(record->labels[i]) != count)
            return fail_record(record, "this record has %zu %ss and %zu tags; give each %s one tag", count,
                               unit, json_array_size(record->labels[i]), unit);
    for (size_t t = 0; t < count; t++) {
        char numbers[MOST_LABEL_COLUMNS][NUMBER_ROOM];
        Slice parts[MOST_LABEL_COLUMNS];
        for (int i = 0; i < record->label_count; i++)
            TRY(json_label(record, json_array_get(record->labels[i], t), numbers[i], &parts[i]));
        Slice tag = tag_join(parts, record->label_count, &record->joined_tag);
        BUFFER_ITEMS(&draft->tokens, DraftToken)[t].tag = draft_keep(draft, tag);
    }
    TRY(buffer_status(&record->joined_tag));
    return buffer_status(&draft->bytes);
}

static Status read_labelled(JsonRecord *record, const json_t *text) {
    TRY(find_labels(record));
    const json_t *list = record->label_count ? record->labels[0] : nullptr;
    bool has_tags = is_tag_list(record, list) &&
                    (json_array_size(list) || !text || list == json_object_get(record->object, "tags"));
    if (!has_tags && !text)
        return fail_record(
            record, "spans count the characters of a text, and this record has none; add its \"text\"");
    TRY(read_words(record, text, has_tags));
    TRY(has_tags ? read_tags(record) : json_spans_read(record, list));
    drop_blank_tokens(record);
    return TAGLINE_OK;
}

/* Records with features */

static Status find_step_words(JsonRecord *record) {
    const FeatureSet *known = record->reader->job.options->known;
    const char *key = json_chosen_keys(record, KEYS_OF_WORDS);
    if (known ? known->lacks_words : option_is_none(key))
        return TAGLINE_OK;
    const json_t *words =
        key ? json_object_get(record->object, key) : json_first_of(record->object, TOKEN_KEYS);
    record->words = json_is_array(words) && (key || !json_features_use(record, words)) ? words : nullptr;
    if (key && !record->words)
        return fail_record(record, "this record has no tokens under \"%.60s\"; check --word", key);
    if (record->words && json_array_size(words) != record->step_count)
        return fail_record(record, "this record has %zu tokens and features for %zu; give each token its own",
                           json_array_size(words), record->step_count);
    return TAGLINE_OK;
}

static Status read_step_tags(JsonRecord *record) {
    const char *keys = json_chosen_keys(record, KEYS_OF_LABELS);
    if (keys)
        TRY(find_chosen_labels(record, slice_of(keys)));
    else if (json_is_array(record->labels[0] = json_first_of(record->object, TAG_KEYS)))
        record->label_count = 1;
    else
        return fail_record(record,
                           "this record has no list of \"tags\"; add one, or name its key with --label");
    for (int i = 0; i < record->label_count; i++)
        if (json_features_use(record, record->labels[i]))
            return fail_record(record,
                               "the list of the tags cannot be a feature too; leave it out of --features, "
                               "or choose another with --label");
    return read_tags(record);
}

static Slice sequence_name(const JsonRecord *record, char room[NUMBER_ROOM]) {
    const json_t *name = json_object_get(record->object, "sequence");
    return is_whole(name) ? spell_whole(name, room) : json_slice(name);
}

static Status read_steps(JsonRecord *record) {
    Draft *draft = record->draft;
    TRY(find_step_words(record));
    const json_t *text = json_object_get(record->object, "text");
    if (record->words)
        TRY(read_words(record, json_is_string(text) ? text : nullptr, true));
    for (size_t t = 0; !record->words && t < record->step_count; t++)
        BUFFER_PUSH(&draft->tokens, DraftToken, {.line = record->line});
    draft->has_text = true;
    draft->name = draft_keep(draft, sequence_name(record, (char[NUMBER_ROOM]){}));
    TRY(json_features_read(record));
    return record->reader->job.needs_labels ? read_step_tags(record) : TAGLINE_OK;
}

Status json_record_read(JsonRecord *record) {
    record->label_count = 0;
    record->words = nullptr;
    record->is_left_out = false;
    if (!json_is_object(record->object))
        return fail_record(record, "a record must be a JSON object, such as {\"text\": \"...\"}; correct it");
    bool needs_labels = record->reader->job.needs_labels;
    Slice answer = json_slice(json_object_get(record->object, "answer"));
    if (needs_labels && (slice_is(answer, "reject") || slice_is(answer, "ignore"))) {
        json_record_note(record, PROBLEM_REJECTED);
        record->is_left_out = true;
        return TAGLINE_OK;
    }
    TRY(json_features_find(record));
    if (record->has_steps)
        return read_steps(record);
    const json_t *text;
    TRY(find_words(record, &text));
    return needs_labels ? read_labelled(record, text) : read_words(record, text, false);
}

void json_record_free(JsonRecord *record) {
    buffer_free(&record->joined_tag);
    step_free(&record->step);
    buffer_free(&record->key);
    buffer_free(&record->marks);
    buffer_free(&record->places);
}
