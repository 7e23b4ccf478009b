/* Labels that training has not seen. */
#include "text/corpus.h"

enum { NEW_LABELS_SHOWN = 5 };

typedef struct {
    Counter labels;
    Problem first[NEW_LABELS_SHOWN]; /* where each was first seen */
} NewLabels;

static Status find_new_labels(const char *path, const Sentence *sentence, const TagSet *tags,
                              NewLabels *found) {
    bool is_plain = tags->scheme == SCHEME_PLAIN;
    for (size_t i = 0; i < (is_plain ? sentence->token_count : sentence->span_count); i++) {
        const Token *token = &sentence->tokens[is_plain ? i : sentence->spans[i].start];
        Slice label = is_plain ? token->tag : sentence->spans[i].label;
        if (string_table_find(&tags->labels, label) != NOT_FOUND)
            continue;
        int32_t known = string_table_count(&found->labels.strings);
        if (known < NEW_LABELS_SHOWN && !counter_find(&found->labels, label))
            found->first[known] = (Problem){.path = path, .line = token->line};
        TRY(counter_add(&found->labels, label, 1));
    }
    return TAGLINE_OK;
}

Status corpus_report_new_labels(const Document *documents, size_t count, const TagSet *tags,
                                const Listener *listener) {
    NewLabels found = {};
    Status status = TAGLINE_OK;
    for (size_t d = 0; d < count; d++)
        for (size_t s = 0; s < documents[d].sentence_count && status == TAGLINE_OK; s++)
            status = find_new_labels(documents[d].path, &documents[d].sentences[s], tags, &found);
    int32_t distinct = status == TAGLINE_OK ? string_table_count(&found.labels.strings) : 0;
    for (int32_t id = 0; id < MIN(distinct, NEW_LABELS_SHOWN); id++) {
        size_t times = counter_at(&found.labels, id);
        listener_warn(
            listener,
            "%s:%zu: the label '%.*s' is not in the training data, so it cannot be predicted (%zu time%s)",
            found.first[id].path, found.first[id].line, SHOWN(string_table_at(&found.labels.strings, id)),
            times, times == 1 ? "" : "s");
    }
    if (distinct > NEW_LABELS_SHOWN)
        listener_warn(listener, "%d more labels are not in the training data", distinct - NEW_LABELS_SHOWN);
    counter_free(&found.labels);
    return status;
}
