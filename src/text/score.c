#include "text/score.h"

#include <stdlib.h>

Match spans_meet(Spans *others, const Span *span) {
    while (others->count && others->at->end <= span->start)
        *others = (Spans){others->at + 1, others->count - 1};
    if (!others->count || others->at->start >= span->end)
        return MATCH_NOTHING;
    return others->at->start == span->start && others->at->end == span->end ? MATCH_EDGES : MATCH_OVERLAP;
}

size_t spans_keep_well_formed(Span *spans, size_t count, const Tag *tags, Scheme scheme) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (span_is_well_formed(tags, &spans[i], scheme))
            spans[kept++] = spans[i];
    return kept;
}

static bool is_correct(Spans *gold, const Span *found) {
    return spans_meet(gold, found) == MATCH_EDGES && slice_equal(gold->at->label, found->label);
}

double percent(size_t part, size_t whole) {
    return whole ? 100 * (double)part / (double)whole : 0;
}

double tally_precision(Tally tally) {
    return percent(tally.correct, tally.found);
}

double tally_recall(Tally tally) {
    return percent(tally.correct, tally.gold);
}

/* From precision and recall, and not from the counts, so that it rounds as conlleval's does. */
double tally_f1(Tally tally) {
    double precision = tally_precision(tally), recall = tally_recall(tally);
    return tally.correct ? 2 * precision * recall / (precision + recall) : 0;
}

static void tally_add(Tally *sum, Tally more) {
    *sum = (Tally){sum->gold + more.gold, sum->found + more.found, sum->correct + more.correct};
}

static Status count_label(Scores *scores, Slice label, Tally more) {
    int32_t id;
    TRY(string_table_add(&scores->labels, label, &id));
    if ((size_t)id == BUFFER_COUNT(&scores->tallies, Tally))
        BUFFER_PUSH(&scores->tallies, Tally, {});
    TRY(buffer_status(&scores->tallies));
    tally_add(&BUFFER_ITEMS(&scores->tallies, Tally)[id], more);
    tally_add(&scores->all, more);
    return TAGLINE_OK;
}

/* Spans are segments as they are, and plain tags are joined into runs. */
static Intervals find_segments(const Scores *scores, Spans spans, Arena *arena) {
    Interval *segments = ARENA_ARRAY(arena, Interval, spans.count);
    size_t count = 0;
    for (size_t i = 0; segments && i < spans.count; i++) {
        Span span = spans.at[i];
        if (scores_is_background(scores, span.label))
            continue;
        if (count && !scores->has_spans && slice_equal(span.label, spans.at[i - 1].label))
            segments[count - 1].end = span.end;
        else
            segments[count++] =
                (Interval){span.start, span.end, string_table_find(&scores->labels, span.label)};
    }
    return (Intervals){segments, count};
}

static Status add_segments(Scores *scores, const Passage *passage) {
    ComparedSegments *latest = &scores->latest;
    arena_reset(&latest->arena);
    latest->gold = find_segments(scores, passage->gold, &latest->arena);
    latest->found = find_segments(scores, passage->found, &latest->arena);
    TRY(arena_status(&latest->arena));
    TRY(segments_compare(latest->gold, latest->found, string_table_count(&scores->labels), &latest->arena,
                         &latest->tally));
    segment_tally_add(&scores->segments, &latest->tally);
    return TAGLINE_OK;
}

Status scores_add(Scores *scores, const Passage *passage) {
    Spans gold = passage->gold;
    for (size_t i = 0; i < gold.count; i++)
        TRY(count_label(scores, gold.at[i].label, (Tally){.gold = 1}));
    for (size_t i = 0; i < passage->found.count; i++) {
        const Span *found = &passage->found.at[i];
        TRY(count_label(scores, found->label, (Tally){.found = 1, .correct = is_correct(&gold, found)}));
    }
    return scores->has_segments ? add_segments(scores, passage) : TAGLINE_OK;
}

static int compare_names(const void *a, const void *b) {
    return slice_compare(((const LabelScore *)a)->label, ((const LabelScore *)b)->label);
}

static int compare_frequencies(const void *a, const void *b) {
    Tally x = ((const LabelScore *)a)->tally, y = ((const LabelScore *)b)->tally;
    if (x.gold != y.gold)
        return x.gold > y.gold ? -1 : 1;
    return compare_names(a, b);
}

LabelScore *scores_by_label(const Scores *scores, LabelOrder order, Arena *arena) {
    int32_t count = string_table_count(&scores->labels);
    LabelScore *rows = ARENA_ARRAY(arena, LabelScore, (size_t)count);
    if (!rows)
        return nullptr;
    for (int32_t id = 0; id < count; id++)
        rows[id] =
            (LabelScore){string_table_at(&scores->labels, id), BUFFER_ITEMS(&scores->tallies, Tally)[id]};
    qsort(rows, (size_t)count, sizeof *rows, order == BY_NAME ? compare_names : compare_frequencies);
    return rows;
}

void scores_free(Scores *scores) {
    string_table_free(&scores->labels);
    buffer_free(&scores->tallies);
    arena_free(&scores->latest.arena);
}

static Tally tally_spans(const Sentence *sentence, const TagSet *tags) {
    Spans gold = {sentence->spans, sentence->span_count};
    Tally tally = {.gold = gold.count};
    for (Span found = {}; tagset_next_span(tags, sentence->paths->tags, sentence->token_count, &found);)
        tally_add(&tally, (Tally){.found = 1, .correct = is_correct(&gold, &found)});
    return tally;
}

static Tally tally_tokens(const Sentence *sentence, const TagSet *tags) {
    Tally tally = {.gold = sentence->token_count, .found = sentence->token_count};
    for (size_t t = 0; t < sentence->token_count; t++)
        tally.correct +=
            slice_equal(sentence->tokens[t].tag, string_table_at(&tags->labels, sentence->paths->tags[t]));
    return tally;
}

/* For spans on a timeline, whose edges are hardly ever found to the very step. */
static Tally tally_steps(const Sentence *sentence, const TagSet *tags) {
    size_t count = sentence->token_count;
    Tally tally = {.gold = count, .found = count};
    Spans gold = {sentence->spans, sentence->span_count};
    Span found = {};
    for (size_t t = 0; t < count; t++) {
        if (t == found.end && !tagset_next_span(tags, sentence->paths->tags, count, &found))
            found = (Span){.start = count, .end = count};
        bool is_in_gold = spans_meet(&gold, &(Span){.start = t, .end = t + 1}) != MATCH_NOTHING;
        tally.correct +=
            t < found.start ? !is_in_gold : is_in_gold && slice_equal(gold.at->label, found.label);
    }
    return tally;
}

Tally tally_headline(const Document *documents, size_t count, const TagSet *tags,
                     const FeatureSet *features) {
    Tally (*tally)(const Sentence *, const TagSet *) = tally_tokens;
    if (tags->scheme != SCHEME_PLAIN)
        tally = tagset_has_segments(tags, features) ? tally_steps : tally_spans;
    Tally all = {};
    for (size_t d = 0; d < count; d++)
        for (size_t s = 0; s < documents[d].sentence_count; s++)
            tally_add(&all, tally(&documents[d].sentences[s], tags));
    return all;
}
