/* JSON Lines and JSON arrays: where records start and end, what passes through, and which form a document. */
#include <stdatomic.h>

#include "base/json_load.h"
#include "base/unicode.h"
#include "text/piece.h"
#include "text/readers/json_record.h"
#include "text/readers/json_scan.h"

typedef enum { UNKNOWN_FRAMING, BY_LINES, BY_VALUES } Framing;

typedef struct {
    Gatherer gatherer;
    JsonRecord record;
    Framing framing;
    size_t line;  /* BY_VALUES: of the first unread byte */
    size_t given; /* BY_VALUES: the size of the latest value, which is still unread */
    bool is_in_array;
    Buffer document;           /* the value that the open document's records share; empty if none is open */
    atomic_bool *has_reported; /* the keys that are not used; its own or, in a piece, its file's */
    atomic_bool own_has_reported;
} Json;

/* Framing */

static void pass(Reader *reader, Json *json, Slice bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        json->line += bytes.data[i] == '\n';
    input_skip(reader->input, bytes.size);
}

/* Passes spaces, and the punctuation of the array around the records. `bytes` is empty at the end. */
static Status pass_between_values(Reader *reader, Json *json, Slice *bytes) {
    TRY(input_peek(reader->input, 0, bytes));
    pass(reader, json, slice_between(*bytes, 0, json->given));
    for (json->given = 0;; pass(reader, json, slice_between(*bytes, 0, 1))) {
        TRY(input_peek(reader->input, 1, bytes));
        if (bytes->size == 0)
            return json->is_in_array ? fail_at(reader->path, json->line,
                                               "the array is never closed; the file may be cut short")
                                     : TAGLINE_OK;
        char byte = bytes->data[0];
        if (byte == (json->is_in_array ? ']' : '['))
            json->is_in_array = !json->is_in_array;
        else if (!json_is_space(byte) && byte != ',')
            return TAGLINE_OK;
    }
}

static Status next_value(Reader *reader, Json *json, Slice *value) {
    Slice bytes;
    JsonScan scan = {};
    TRY(pass_between_values(reader, json, &bytes));
    while (!json_scan_value(&scan, bytes) && scan.at <= LONGEST_LINE) {
        TRY(input_peek(reader->input, scan.at + 1, &bytes));
        if (bytes.size == scan.at)
            break;
    }
    if (scan.at > LONGEST_LINE)
        return fail_at(reader->path, json->line, "this record is longer than %d MB; divide it",
                       LONGEST_LINE >> 20);
    *value = scan.at ? slice_between(bytes, 0, scan.at) : (Slice){};
    json->given = scan.at;
    json->record.line = json->line;
    return TAGLINE_OK;
}

static Status next_line(Reader *reader, Json *json, Slice *value) {
    do {
        TRY(input_line(reader->input, value));
        *value = value->data ? unicode_trim(without_bom(*value)) : *value;
    } while (value->data && value->size == 0);
    json->record.line = input_line_number(reader->input);
    return TAGLINE_OK;
}

/* Either name is given to either kind of file. Values serve for both, but lines confine a fault to one. */
static Status start(Reader *reader, Json *json) {
    if (json->framing != UNKNOWN_FRAMING)
        return TAGLINE_OK;
    json->has_reported = &json->own_has_reported;
    Slice bytes;
    TRY(input_peek(reader->input, 2, &bytes));
    bool is_spread =
        slice_starts_with(bytes, "[") || slice_starts_with(bytes, "{\n") || slice_starts_with(bytes, "{\r");
    json->framing = reader->format == FORMAT_JSON || is_spread ? BY_VALUES : BY_LINES;
    json->line = 1;
    return TAGLINE_OK;
}

/* Members */

static Status parse(const Reader *reader, Slice text, size_t line, json_t **object) {
    TRY(reader_check_text(reader, text, line));
    if (json_has_too_many_values(text))
        return fail_at(reader->path, line, "this record has more than %d values; divide it",
                       MOST_JSON_VALUES);
    json_error_t error;
    TRY(json_load_slice(text,
                        JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES,
                        object, &error));
    if (!*object)
        return fail_at(reader->path, line + (size_t)MAX(error.line - 1, 0),
                       "this is not valid JSON (%s, at column %d); correct it", error.text, error.column);
    return TAGLINE_OK;
}

static bool is_used(const JsonRecord *record, const json_t *value) {
    for (int i = 0; i < record->label_count; i++)
        if (value == record->labels[i])
            return true;
    return value == record->words;
}

/* The writers give these keys new values. */
static bool is_written_anew(const JsonRecord *record, const char *key) {
    static const char *const KEYS[] = {"tags", "spans", "confidences", "n_best"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (strcmp(key, KEYS[i]) == 0)
            return true;
    if (strcmp(key, "text") == 0 || strcmp(key, "tokens") == 0)
        return !record->has_steps || !reader_features(record->reader)->lacks_words;
    return record->has_steps && strcmp(key, "segments") == 0;
}

/* Labelled data is held whole, and the text of its features would take more room than they do. */
static bool passes_through(const JsonRecord *record, const char *key, const json_t *value) {
    const ReadJob *job = &record->reader->job;
    if (is_written_anew(record, key))
        return false;
    if (job->needs_labels && json_features_use(record, value))
        return job->options->keeps_json_features;
    return !job->needs_labels || !is_used(record, value);
}

/* On one line, however the value was laid out. */
static void keep_member(Draft *draft, size_t start, Slice key, Slice value) {
    buffer_add_string(&draft->bytes, draft->bytes.size > start ? ", " : "");
    buffer_add_slice(&draft->bytes, key);
    buffer_add_string(&draft->bytes, ": ");
    for (size_t at = 0, from = 0; at <= value.size; at++) {
        if (at < value.size && value.data[at] != '\n' && value.data[at] != '\r')
            continue;
        buffer_add_slice(&draft->bytes, slice_between(value, from, at));
        while (at < value.size && json_is_space(value.data[at]))
            at++;
        from = at;
    }
}

static void report_member(Json *json, const char *key, const json_t *value, bool *has_reported) {
    const JsonRecord *record = &json->record;
    const Reader *reader = record->reader;
    if (*json->has_reported || is_used(record, value) || json_features_use(record, value))
        return;
    Slice text = place_in(buffer_slice(&record->draft->bytes), record->draft->text);
    if (reader->job.needs_labels) {
        size_t count = json_array_size(value);
        if (!count || count != json_array_size(record->words) || is_written_anew(record, key))
            return;
        listener_warn(reader->job.listener, "%s:%zu: unused list \"%.60s\"; --label chooses the tags",
                      reader->path, record->line, key);
    } else {
        if (!is_written_anew(record, key) || (json_is_string(value) && slice_equal(json_slice(value), text)))
            return;
        if (reader_await_turn(reader) != TAGLINE_OK || *json->has_reported)
            return;
        listener_warn(reader->job.listener,
                      "%s:%zu: the output has its own \"%s\", which replaces the record's", reader->path,
                      record->line, key);
    }
    *has_reported = true;
}

/* The members of `text` come in the same order as those of the object. Gives the value of "document". */
static Slice pass_members(Json *json, Slice text) {
    JsonRecord *record = &json->record;
    Draft *draft = record->draft;
    Slice rest = slice_between(text, 1, text.size), document = {}, id = {};
    size_t start = draft->bytes.size;
    bool has_reported = false;
    const char *name;
    json_t *member;
    json_object_foreach(record->object, name, member) {
        Slice key, value = json_cut_member(&rest, &key);
        if (strcmp(name, "document") == 0 && !json_is_null(member))
            document = value;
        if (strcmp(name, "_task_hash") == 0 || (strcmp(name, "id") == 0 && !id.data && !json_is_null(member)))
            id = value;
        report_member(json, name, member, &has_reported);
        if (passes_through(record, name, member))
            keep_member(draft, start, key, value);
    }
    if (has_reported)
        *json->has_reported = true;
    draft->other_keys = draft_since(draft, start);
    draft->id = draft_keep(draft, id);
    return document;
}

static Status set_standing(Json *json, Slice document, Draft *draft) {
    bool is_same = slice_equal(document, buffer_slice(&json->document));
    draft->standing = !document.size ? STANDS_ALONE : is_same ? JOINS_DOCUMENT : STARTS_DOCUMENT;
    json->document.size = 0;
    buffer_add_slice(&json->document, document);
    return buffer_status(&json->document);
}

static Status read_record(Json *json, Slice text) {
    static const char *const RECENCY_KEYS[] = {"_timestamp", "annotation_id", nullptr};
    JsonRecord *record = &json->record;
    record->object = nullptr;
    Status status = parse(record->reader, text, record->line, &record->object);
    if (status == TAGLINE_OK)
        status = json_record_read(record);
    if (status == TAGLINE_OK && !record->is_left_out) {
        record->draft->record.recency = json_number_value(json_first_of(record->object, RECENCY_KEYS));
        status = set_standing(json, pass_members(json, text), record->draft);
    }
    json_decref(record->object);
    return status;
}

/* A record that is left out or skipped does not end the document around it. */
static Status draft_record(Reader *reader, Draft *draft, bool *done) {
    Json *json = reader->state;
    Slice text;
    TRY(start(reader, json));
    TRY(json->framing == BY_LINES ? next_line(reader, json, &text) : next_value(reader, json, &text));
    *done = !text.data;
    if (*done)
        return TAGLINE_OK;
    json->record.reader = reader;
    json->record.draft = draft;
    draft->record.line = json->record.line;
    draft->standing = json->document.size ? JOINS_DOCUMENT : STANDS_ALONE;
    bool is_bad;
    TRY(reader_forgive(reader, read_record(json, text), &is_bad));
    if (is_bad || json->record.is_left_out)
        draft_skip(draft);
    if (!is_bad && json->record.is_left_out)
        draft->record.line = 0;
    return TAGLINE_OK;
}

static Status next(Reader *reader, Arena *arena, Document *document, bool *done) {
    return gather_document(&((Json *)reader->state)->gatherer, draft_record, reader, arena, document, done);
}

static void close_json(void *state) {
    Json *json = state;
    gatherer_free(&json->gatherer);
    json_record_free(&json->record);
    buffer_free(&json->document);
}

/* Pieces */

static Status prepare(Reader *whole, bool *is_ready) {
    Json *json = whole->state;
    TRY(start(whole, json));
    *is_ready = json->framing == BY_LINES && !json->gatherer.is_held && !json->document.size;
    return TAGLINE_OK;
}

/* Whether the key "document" may be there, even with letters written as escapes. */
static bool may_have_documents(Slice lines) {
    static const char KEY[] = "\"document\"";
    const char *at = lines.data, *end = at + lines.size;
    while ((at = memmem(at, (size_t)(end - at), KEY, strlen(KEY)))) {
        for (at += strlen(KEY); at < end && json_is_space(*at);)
            at++;
        if (at < end && *at == ':')
            return true;
    }
    return slice_has(lines, '\\') && (lines_have(lines, "\\u006") || lines_have(lines, "\\u007"));
}

static Status find_cut(Reader *, Slice lines, size_t from, size_t *cut) {
    *cut = may_have_documents(slice_between(lines, 0, from)) ? 0 : from;
    return TAGLINE_OK;
}

static void share(void *whole_state, void *piece_state) {
    *(Json *)piece_state = (Json){.framing = BY_LINES, .has_reported = ((Json *)whole_state)->has_reported};
}

static const Cutter CUTTER = {6, prepare, find_cut, share};

const FormatReader JSON_READER = {sizeof(Json), next, close_json, &CUTTER};
