#include "text/copies.h"

#include <stdlib.h>

typedef struct {
    Record *record;
    const char *path;
    size_t order;
} Copy;

static int compare_identity(const Record *a, const Record *b) {
    int order = slice_compare(a->id, b->id);
    return order ? order : slice_compare(a->text, b->text);
}

/* Puts the copies of a record side by side, with the one to keep last. */
static int by_identity_and_merit(const void *a, const void *b) {
    const Copy *first = a, *second = b;
    int order = compare_identity(first->record, second->record);
    if (!order)
        order = (first->record->span_count > 0) - (second->record->span_count > 0);
    if (!order)
        order = (first->record->recency > second->record->recency) -
                (first->record->recency < second->record->recency);
    return order ? order : (first->order > second->order) - (first->order < second->order);
}

static int by_order(const void *a, const void *b) {
    size_t first = ((const Copy *)a)->order, second = ((const Copy *)b)->order;
    return (first > second) - (first < second);
}

static void drop_copies(Copy *copies, size_t count, Problems *problems) {
    qsort(copies, count, sizeof *copies, by_identity_and_merit);
    for (size_t i = 0; i + 1 < count; i++)
        copies[i].record->is_skipped = compare_identity(copies[i].record, copies[i + 1].record) == 0;
    qsort(copies, count, sizeof *copies, by_order);
    for (const Copy *copy = copies; copy < copies + count; copy++) {
        Record *record = copy->record;
        if (!record->is_skipped)
            continue;
        problems_add(problems, record->span_count ? PROBLEM_OTHER_ANNOTATIONS : PROBLEM_UNTOUCHED_COPY,
                     copy->path, record->line);
        *record = (Record){.line = record->line, .is_skipped = true};
    }
}

Status copies_keep_one(Document *documents, size_t count, Problems *problems) {
    Buffer copies = {};
    for (size_t d = 0; d < count; d++)
        for (size_t r = 0; r < documents[d].record_count; r++) {
            Record *record = &documents[d].records[r];
            if (record->has_spans && record->id.size)
                BUFFER_PUSH(&copies, Copy, {record, documents[d].path, BUFFER_COUNT(&copies, Copy)});
        }
    Status status = buffer_status(&copies);
    if (status == TAGLINE_OK && copies.size)
        drop_copies(BUFFER_ITEMS(&copies, Copy), BUFFER_COUNT(&copies, Copy), problems);
    buffer_free(&copies);
    return status;
}
