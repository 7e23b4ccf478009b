#include "text/mistakes.h"

#define CONFUSION_KEY(gold, found) ((Slice){(const char *)(int32_t[]){gold, found}, 2 * sizeof(int32_t)})

size_t mistakes_confusion(const Mistakes *mistakes, int32_t gold, int32_t found) {
    return counter_find(&mistakes->confusions, CONFUSION_KEY(gold, found));
}

/* What `others` have in the place of `span`. */
static int32_t side_against(Spans *others, const Span *span, const StringTable *labels) {
    Match match = spans_meet(others, span);
    if (match == MATCH_EDGES)
        return string_table_find(labels, others->at->label);
    return match == MATCH_OVERLAP ? SIDE_OVERLAP : SIDE_NOTHING;
}

static Status count_confusions(Counter *confusions, const StringTable *labels, const Passage *passage,
                               bool *is_perfect) {
    Spans golds = passage->gold, founds = passage->found;
    *is_perfect = golds.count == founds.count;
    for (size_t i = 0; i < passage->gold.count; i++) {
        const Span *span = &passage->gold.at[i];
        int32_t gold = string_table_find(labels, span->label), found = side_against(&founds, span, labels);
        TRY(counter_add(confusions, CONFUSION_KEY(gold, found), 1));
        *is_perfect &= gold == found;
    }
    for (size_t i = 0; i < passage->found.count; i++) {
        const Span *span = &passage->found.at[i];
        int32_t gold = side_against(&golds, span, labels);
        if (gold < 0)
            TRY(counter_add(confusions, CONFUSION_KEY(gold, string_table_find(labels, span->label)), 1));
    }
    return TAGLINE_OK;
}

/* Joins the words with spaces.  starts: [tokens + 1], the last as if another word followed */
static Slice join_words(const Passage *passage, size_t *starts, Arena *arena) {
    starts[0] = 0;
    for (size_t t = 0; t < passage->token_count; t++)
        starts[t + 1] = starts[t] + passage->tokens[t].word.size + 1;
    size_t size = starts[passage->token_count];
    char *text = ARENA_ARRAY(arena, char, size);
    for (size_t t = 0; text && t < passage->token_count; t++) {
        memcpy(text + starts[t], passage->tokens[t].word.data, passage->tokens[t].word.size);
        text[starts[t + 1] - 1] = ' ';
    }
    return (Slice){text, size - 1};
}

/* With `starts`, the spans count tokens, and their copies bytes. */
static Spans copy_spans(Spans spans, const size_t *starts, Arena *arena) {
    Span *copies = ARENA_ARRAY(arena, Span, spans.count);
    for (size_t i = 0; copies && i < spans.count; i++) {
        Span span = spans.at[i];
        copies[i] = (Span){starts ? starts[span.start] : span.start, starts ? starts[span.end] - 1 : span.end,
                           arena_copy(arena, span.label)};
    }
    return (Spans){copies, spans.count};
}

static Status keep_example(Mistakes *mistakes, const Passage *passage) {
    Arena *arena = &mistakes->arena;
    size_t *starts = passage->text.data ? nullptr : ARENA_ARRAY(arena, size_t, passage->token_count + 1);
    TRY(arena_status(arena));
    Passage copy = {.line = passage->line};
    copy.text = starts ? join_words(passage, starts, arena) : arena_copy(arena, passage->text);
    copy.gold = copy_spans(passage->gold, starts, arena);
    copy.found = copy_spans(passage->found, starts, arena);
    TRY(arena_status(arena));
    buffer_add(&mistakes->examples, &copy, sizeof copy);
    return buffer_status(&mistakes->examples);
}

Status mistakes_add(Mistakes *mistakes, const Scores *scores, const Passage *passage) {
    if (!mistakes)
        return TAGLINE_OK;
    bool is_perfect;
    TRY(count_confusions(&mistakes->confusions, &scores->labels, passage, &is_perfect));
    mistakes->passages++;
    mistakes->imperfect += !is_perfect;
    if (scores->has_segments)
        TRY(timelines_add(&mistakes->timelines, scores, passage));
    bool is_example = !is_perfect && !scores->lacks_words && mistakes->imperfect <= MOST_EXAMPLES;
    return is_example ? keep_example(mistakes, passage) : TAGLINE_OK;
}

void mistakes_free(Mistakes *mistakes) {
    counter_free(&mistakes->confusions);
    buffer_free(&mistakes->examples);
    timelines_free(&mistakes->timelines);
    arena_free(&mistakes->arena);
}
