#include "text/problems.h"

enum { LINES_SHOWN = 3 };

static const struct {
    const char *name, *description;
} KINDS[PROBLEM_KIND_COUNT] = {
    [PROBLEM_OVERLAP] = {"overlap", "a span overlaps another; the longest is kept"},
    [PROBLEM_STRAY_TAG] = {"stray_tag", "a stray tag breaks the scheme; it is read as a span all the same"},
    [PROBLEM_CUT_SPAN] = {"cut_span", "a span's tags cross a sentence end; it is cut in two"},
    [PROBLEM_CROSSES_SENTENCES] = {"crosses_sentences",
                                   "a span crosses a sentence end; the sentences are joined"},
    [PROBLEM_BLANK_SPAN] = {"blank_span",
                            "a span has no label, or covers nothing but spaces; it is left out"},
    [PROBLEM_SPLIT_TOKEN] = {"split_token", "a span's edge is inside a token; the token is split"},
    [PROBLEM_BLANK_TOKEN] = {"blank_token", "a token is empty or nothing but spaces; it is left out"},
    [PROBLEM_BLANK_RECORD] = {"blank_record", "a record has no words; it is left out"},
    [PROBLEM_TITLE] = {"title", "a line above the rows is read as a title or header; it is left out"},
    [PROBLEM_UNALIGNED_TOKENS] =
        {"unaligned_tokens",
         "a record's tokens do not spell its text; the one that is not labelled is left out"},
    [PROBLEM_REJECTED] = {"rejected", "a record was cancelled, rejected or ignored; it is left out"},
    [PROBLEM_UNANNOTATED] = {"unannotated", "a record has not been annotated; it is left out"},
    [PROBLEM_UNTOUCHED_COPY] = {"untouched_copy", "a copy of another record has no spans; it is left out"},
    [PROBLEM_OTHER_ANNOTATIONS] =
        {"other_annotations", "a record has several annotations; the ground truth is kept, else the newest"},
    [PROBLEM_SKIPPED] = {"skipped", "a bad record is skipped"},
};

const char *problem_name(ProblemKind kind) {
    return KINDS[kind].name;
}

const char *problem_description(ProblemKind kind) {
    return KINDS[kind].description;
}

void problems_add(Problems *problems, ProblemKind kind, const char *path, size_t line) {
    if (problems)
        BUFFER_PUSH(&problems->list, Problem, {kind, path, line});
}

Status problems_keep_error(Problems *problems) {
    buffer_add(&problems->errors, error_message(), strlen(error_message()) + 1);
    return buffer_status(&problems->errors);
}

/* The problems of one kind in one file. */
typedef struct {
    const Problem *first;
    size_t count, lines[LINES_SHOWN], line_count;
} Summary;

static void report(const Summary *summary, const Listener *listener) {
    const Problem *first = summary->first;
    if (!first)
        return;
    Buffer more = {};
    if (summary->count > 1) {
        buffer_printf(&more, " (%zu times, first on line%s", summary->count,
                      summary->line_count > 1 ? "s" : "");
        for (size_t i = 0; i < summary->line_count; i++)
            buffer_printf(&more, "%s %zu", i ? "," : "", summary->lines[i]);
        buffer_add_char(&more, ')');
    }
    listener_warn(listener, "%s:%zu: %s%.*s", first->path, first->line, problem_description(first->kind),
                  (int)more.size, buffer_slice(&more).data);
    buffer_free(&more);
}

void problems_report(const Problems *problems, const Listener *listener) {
    Summary summaries[PROBLEM_KIND_COUNT] = {};
    for (size_t i = 0; i < BUFFER_COUNT(&problems->list, Problem); i++) {
        const Problem *problem = &BUFFER_ITEMS(&problems->list, const Problem)[i];
        Summary *summary = &summaries[problem->kind];
        if (!summary->first || summary->first->path != problem->path) {
            report(summary, listener);
            *summary = (Summary){.first = problem};
        }
        summary->count++;
        size_t shown = summary->line_count;
        if (shown < LINES_SHOWN && (shown == 0 || summary->lines[shown - 1] != problem->line))
            summary->lines[summary->line_count++] = problem->line;
    }
    for (size_t kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        report(&summaries[kind], listener);
}
