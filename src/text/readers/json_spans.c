/* Spans of characters: their many spellings, the unit of their offsets, and overlaps. */
#include <math.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "text/offsets.h"
#include "text/readers/json_record.h"

static const char *const START_KEYS[] = {"start", "start_offset", nullptr};
static const char *const END_KEYS[] = {"end", "end_offset", nullptr};
static const char *const LABEL_KEYS[] = {"label", "labels", "type", "tag", "entity", "entity_group", nullptr};

/* A span as its annotator marked it. */
typedef struct {
    size_t start, end; /* as written, and later in bytes */
    size_t length, order;
    Place label;
    const json_t *text; /* its own copy, or null */
} Mark;

static bool is_annotation(const json_t *item) {
    return json_is_array(json_object_get(item, "result")) || json_object_get(item, "was_cancelled");
}

bool json_is_span(const json_t *item) {
    return (json_first_of(item, START_KEYS) && json_first_of(item, LABEL_KEYS)) || is_annotation(item) ||
           (json_is_number(json_array_get(item, 1)) && json_is_string(json_array_get(item, 2)));
}

static bool read_offset(const json_t *value, size_t *offset) {
    double number = json_number_value(value);
    bool is_valid = json_is_number(value) && number == floor(number) && number >= 0;
    *offset = is_valid ? (size_t)MIN(number, UINT32_MAX) : 0;
    return is_valid;
}

/* [start, end, label], or an object. Several labels are as many spans. */
static Status add_marks(JsonRecord *record, const json_t *item) {
    bool is_list = json_is_array(item);
    const json_t *labels = is_list ? json_array_get(item, 2) : json_first_of(item, LABEL_KEYS);
    Mark mark = {.text =
                     json_is_string(json_object_get(item, "text")) ? json_object_get(item, "text") : nullptr};
    if (!read_offset(is_list ? json_array_get(item, 0) : json_first_of(item, START_KEYS), &mark.start) ||
        !read_offset(is_list ? json_array_get(item, 1) : json_first_of(item, END_KEYS), &mark.end) || !labels)
        return fail_record(record, "a span needs a start and an end, which are whole numbers from 0, and a "
                                   "label; correct it, or name the right key with --label");
    size_t count = json_is_array(labels) ? json_array_size(labels) : 1;
    if (count == 0)
        json_record_note(record, PROBLEM_BLANK_SPAN);
    for (size_t i = 0; i < count; i++) {
        char number[NUMBER_ROOM];
        Slice label;
        TRY(json_label(record, json_is_array(labels) ? json_array_get(labels, i) : labels, number, &label));
        mark.label = draft_keep(record->draft, label);
        mark.order = BUFFER_COUNT(&record->marks, Mark);
        buffer_add(&record->marks, &mark, sizeof mark);
    }
    return buffer_status(&record->marks);
}

/* Label Studio */

/* Its times are ISO 8601 in UTC, which sort as text. Of equals, the later in the list is the newer. */
static bool is_better(const json_t *annotation, const json_t *than) {
    static const char *const TIME_KEYS[] = {"updated_at", "created_at", nullptr};
    bool is_truth = json_is_true(json_object_get(annotation, "ground_truth"));
    if (is_truth != json_is_true(json_object_get(than, "ground_truth")))
        return is_truth;
    return slice_compare(json_slice(json_first_of(annotation, TIME_KEYS)),
                         json_slice(json_first_of(than, TIME_KEYS))) >= 0;
}

static const json_t *choose_annotation(const JsonRecord *record, const json_t *annotations) {
    const json_t *best = nullptr;
    size_t usable = 0;
    for (size_t i = 0; i < json_array_size(annotations); i++) {
        const json_t *annotation = json_array_get(annotations, i);
        if (json_is_true(json_object_get(annotation, "was_cancelled")) ||
            json_is_true(json_object_get(annotation, "skipped")))
            continue;
        if (usable++ == 0 || is_better(annotation, best))
            best = annotation;
    }
    if (usable != 1)
        json_record_note(record, usable                         ? PROBLEM_OTHER_ANNOTATIONS
                                 : json_array_size(annotations) ? PROBLEM_REJECTED
                                                                : PROBLEM_UNANNOTATED);
    return best;
}

/* A result also holds choices, relations and the like, which are not spans. */
static Status add_task_marks(JsonRecord *record, const json_t *annotations) {
    const json_t *annotation = choose_annotation(record, annotations);
    const json_t *results = json_object_get(annotation, "result");
    record->is_left_out = !annotation;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *value = json_object_get(json_array_get(results, i), "value");
        if (json_object_get(value, "labels") || json_object_get(value, "hypertextlabels") ||
            json_object_get(value, "paragraphlabels"))
            TRY(add_marks(record, value));
    }
    return TAGLINE_OK;
}

static Status collect_marks(JsonRecord *record, const json_t *list) {
    record->marks.size = 0;
    bool is_task =
        json_is_object(json_object_get(record->object, "data")) && !json_object_get(record->object, "text");
    if (json_array_size(list) ? is_annotation(json_array_get(list, 0)) : is_task)
        return add_task_marks(record, list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (slice_is(json_slice(json_object_get(item, "answer")), "reject"))
            json_record_note(record, PROBLEM_REJECTED);
        else
            TRY(add_marks(record, item));
    }
    return TAGLINE_OK;
}

/* Offsets */

#define INSIDE_CHARACTER UINT32_MAX

/* The byte at each offset of the text, to its end.  places: uint32_t[length + 1] */
static Status map_offsets(Slice text, OffsetUnit unit, Buffer *places) {
    places->size = 0;
    for (size_t at = 0; at < text.size;) {
        size_t start = at;
        unicode_next(text, &at);
        for (size_t i = 0, count = offsets_count(slice_between(text, start, at), unit); i < count; i++)
            BUFFER_PUSH(places, uint32_t, i ? INSIDE_CHARACTER : (uint32_t)start);
    }
    BUFFER_PUSH(places, uint32_t, (uint32_t)text.size);
    return buffer_status(places);
}

/* Label Studio's copy of a span may differ in its spaces, and spells a line end as a backslash and an n. */
static size_t past_spacing(Slice text, size_t at) {
    for (size_t next = at; at < text.size; at = next)
        if (slice_starts_with(slice_between(text, at, text.size), "\\n"))
            next += 2;
        else if (!unicode_is_space(unicode_next(text, &next)))
            break;
    return at;
}

static bool spell_the_same(Slice a, Slice b) {
    size_t i = past_spacing(a, 0), j = past_spacing(b, 0);
    for (; i < a.size && j < b.size; i = past_spacing(a, i), j = past_spacing(b, j))
        if (unicode_next(a, &i) != unicode_next(b, &j))
            return false;
    return i == a.size && j == b.size;
}

static bool fits(const Mark *mark, Slice text, const Buffer *places) {
    const uint32_t *bytes = BUFFER_ITEMS(places, const uint32_t);
    if (mark->start > mark->end || mark->end >= BUFFER_COUNT(places, uint32_t) ||
        bytes[mark->start] == INSIDE_CHARACTER || bytes[mark->end] == INSIDE_CHARACTER)
        return false;
    return !mark->text ||
           spell_the_same(slice_between(text, bytes[mark->start], bytes[mark->end]), json_slice(mark->text));
}

static Status fail_misfit(const JsonRecord *record, const Mark *mark, Slice text) {
    size_t length = offsets_count(text, OFFSETS_CHARS);
    if (mark->start > mark->end || mark->end > length)
        return fail_record(
            record, "the span from %zu to %zu is outside its text of %zu characters; correct its offsets",
            mark->start, mark->end, length);
    return fail_record(record,
                       "the text from %zu to %zu is not '%.*s', as its span says; correct the offsets",
                       mark->start, mark->end, SHOWN(json_slice(mark->text)));
}

/* Offsets are code points, unless only another unit gives the spans the text that they carry. */
static Status choose_unit(JsonRecord *record, Slice text) {
    static const OffsetUnit UNITS[] = {OFFSETS_CHARS, OFFSETS_UTF16, OFFSETS_BYTES};
    const Mark *marks = BUFFER_ITEMS(&record->marks, const Mark), *misfit = nullptr;
    size_t count = BUFFER_COUNT(&record->marks, Mark);
    for (size_t u = 0; u < COUNT_OF(UNITS) && (u == 0 || misfit->text); u++) {
        TRY(map_offsets(text, UNITS[u], &record->places));
        size_t fitting = 0;
        while (fitting < count && fits(&marks[fitting], text, &record->places))
            fitting++;
        if (fitting == count)
            return TAGLINE_OK;
        misfit = misfit ? misfit : &marks[fitting];
    }
    return fail_misfit(record, misfit, text);
}

/* Turns offsets into bytes, without the spaces that a careless selection takes in. */
static void tighten(Mark *mark, Slice text, const uint32_t *bytes) {
    Slice loose = slice_between(text, bytes[mark->start], bytes[mark->end]), tight = unicode_trim(loose);
    mark->length = mark->end - mark->start;
    mark->length -= MIN(mark->length, loose.size - tight.size);
    mark->start = (size_t)(tight.data - text.data);
    mark->end = mark->start + tight.size;
}

/* Overlaps */

static int compare(size_t a, size_t b) {
    return (a > b) - (a < b);
}

static int longest_first(const void *a, const void *b) {
    const Mark *first = a, *second = b;
    int order = compare(second->length, first->length);
    order = order ? order : compare(first->start, second->start);
    return order ? order : compare(first->order, second->order);
}

static int by_start(const void *a, const void *b) {
    return compare(((const DraftSpan *)a)->start, ((const DraftSpan *)b)->start);
}

static Status keep_longest(JsonRecord *record, Mark *marks, size_t count) {
    Draft *draft = record->draft;
    record->places.size = 0;
    char *is_taken = buffer_extend(&record->places, draft->text.size);
    if (!is_taken)
        return fail_memory();
    memset(is_taken, false, draft->text.size);
    qsort(marks, count, sizeof *marks, longest_first);
    for (const Mark *mark = marks; mark < marks + count; mark++) {
        size_t size = mark->end - mark->start;
        if (size == 0 || is_taken[mark->end - 1] || memchr(is_taken + mark->start, true, size)) {
            json_record_note(record, size ? PROBLEM_OVERLAP : PROBLEM_BLANK_SPAN);
            continue;
        }
        memset(is_taken + mark->start, true, size);
        BUFFER_PUSH(&draft->spans, DraftSpan, {mark->start, mark->end, mark->label});
    }
    if (draft->spans.size)
        qsort(draft->spans.data, BUFFER_COUNT(&draft->spans, DraftSpan), sizeof(DraftSpan), by_start);
    return TAGLINE_OK;
}

Status json_spans_read(JsonRecord *record, const json_t *list) {
    Draft *draft = record->draft;
    draft->record.has_spans = true;
    TRY(collect_marks(record, list));
    TRY(buffer_status(&draft->bytes));
    Mark *marks = BUFFER_ITEMS(&record->marks, Mark);
    size_t count = BUFFER_COUNT(&record->marks, Mark);
    if (count == 0)
        return TAGLINE_OK;
    Slice text = place_in(buffer_slice(&draft->bytes), draft->text);
    TRY(choose_unit(record, text));
    for (size_t i = 0; i < count; i++)
        tighten(&marks[i], text, BUFFER_ITEMS(&record->places, const uint32_t));
    return keep_longest(record, marks, count);
}
