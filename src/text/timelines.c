#include "text/timelines.h"

/* A sequence, with a label for each step. */
typedef struct {
    SequencePlace place;
    const int32_t *gold, *found;
    size_t steps;
} Labelled;

static const int32_t *label_steps(Intervals segments, size_t steps, Arena *arena) {
    int32_t *labels = ARENA_ARRAY(arena, int32_t, steps);
    for (size_t t = 0; labels && t < steps; t++)
        labels[t] = NO_SEGMENT;
    for (size_t i = 0; labels && i < segments.count; i++)
        for (size_t t = segments.at[i].start; t < segments.at[i].end; t++)
            labels[t] = segments.at[i].label;
    return labels;
}

static size_t count_wrong(const Labelled *sequence, size_t start, size_t end) {
    size_t wrong = 0;
    for (size_t t = start; t < end; t++)
        wrong += sequence->gold[t] != sequence->found[t];
    return wrong;
}

/* Room for one more at the end, made by dropping the last of the best if need be. Null if it is no worse. */
static Timeline *make_room(Buffer *worst, size_t wrong_steps) {
    if (BUFFER_COUNT(worst, Timeline) < MOST_TIMELINES)
        return buffer_extend(worst, sizeof(Timeline));
    Timeline *best = BUFFER_ITEMS(worst, Timeline), *last = best + MOST_TIMELINES - 1;
    for (Timeline *kept = best; kept <= last; kept++)
        if (kept->wrong_steps <= best->wrong_steps)
            best = kept;
    if (wrong_steps <= best->wrong_steps)
        return nullptr;
    memmove(best, best + 1, (size_t)(last - best) * sizeof *best);
    return last;
}

static void offer_timeline(Buffer *worst, const Labelled *sequence, SegmentTally tally) {
    size_t steps = sequence->steps, wrong_steps = count_wrong(sequence, 0, steps);
    Timeline *timeline = make_room(worst, wrong_steps);
    if (!timeline)
        return;
    size_t columns = MIN(steps, TIMELINE_COLUMNS);
    *timeline = (Timeline){sequence->place, steps, wrong_steps, columns, .tally = tally};
    for (size_t c = 0; c < columns; c++) {
        size_t start = c * steps / columns, end = (c + 1) * steps / columns, middle = (start + end) / 2;
        timeline->columns[c] =
            (TimelineColumn){sequence->gold[middle], sequence->found[middle],
                             (float)count_wrong(sequence, start, end) / (float)(end - start)};
    }
}

static void offer_stretch(Buffer *longest, WrongStretch stretch) {
    size_t at = BUFFER_COUNT(longest, WrongStretch);
    if (!buffer_extend(longest, sizeof stretch))
        return;
    WrongStretch *kept = BUFFER_ITEMS(longest, WrongStretch);
    for (; at > 0 && kept[at - 1].end - kept[at - 1].start < stretch.end - stretch.start; at--)
        kept[at] = kept[at - 1];
    kept[at] = stretch;
    longest->size = MIN(longest->size, MOST_WRONG_STRETCHES * sizeof stretch);
}

static void offer_stretches(Timelines *timelines, const Labelled *sequence) {
    const int32_t *gold = sequence->gold, *found = sequence->found;
    for (size_t start = 0, end = 0; start < sequence->steps; start = end) {
        while (end < sequence->steps && gold[end] == gold[start] && found[end] == found[start])
            end++;
        if (gold[start] == found[start])
            continue;
        timelines->stretch_count++;
        offer_stretch(&timelines->longest,
                      (WrongStretch){sequence->place, start, end, gold[start], found[start]});
    }
}

Status timelines_add(Timelines *timelines, const Scores *scores, const Passage *passage) {
    size_t steps = passage->token_count;
    arena_reset(&timelines->scratch);
    Labelled sequence = {{arena_copy(&timelines->names, passage->name), passage->line},
                         label_steps(scores->latest.gold, steps, &timelines->scratch),
                         label_steps(scores->latest.found, steps, &timelines->scratch),
                         steps};
    if (!sequence.place.name.data || !sequence.gold || !sequence.found)
        return fail_memory();
    offer_timeline(&timelines->worst, &sequence, scores->latest.tally);
    offer_stretches(timelines, &sequence);
    TRY(buffer_status(&timelines->worst));
    return buffer_status(&timelines->longest);
}

void timelines_free(Timelines *timelines) {
    buffer_free(&timelines->worst);
    buffer_free(&timelines->longest);
    arena_free(&timelines->names);
    arena_free(&timelines->scratch);
}
