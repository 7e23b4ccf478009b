#include "text/segments.h"

#include <math.h>

const unsigned OVERLAPS[OVERLAP_COUNT] = {10, 25, 50};
const char *const OVERLAP_NAMES[OVERLAP_COUNT] = {"F1@10", "F1@25", "F1@50"};

/* F1 at an overlap */

typedef struct {
    const Interval *gold;   /* Null if none overlaps */
    uint64_t shared, joint; /* steps of the intersection and of the union */
} Overlap;

/* The first of the gold segments with its label that `found` overlaps most. Drops those that end before it.
 */
static Overlap best_overlap(Intervals *golds, const Interval *found) {
    while (golds->count && golds->at->end <= found->start)
        *golds = (Intervals){golds->at + 1, golds->count - 1};
    Overlap best = {.joint = 1};
    for (size_t i = 0; i < golds->count && golds->at[i].start < found->end; i++) {
        const Interval *gold = &golds->at[i];
        Overlap next = {gold, MIN(gold->end, found->end) - MAX(gold->start, found->start),
                        MAX(gold->end, found->end) - MIN(gold->start, found->start)};
        if (gold->label == found->label && next.shared * best.joint > best.shared * next.joint)
            best = next;
    }
    return best;
}

/* A gold segment is claimed once. Claims come in order, so only the latest can be made again. */
static void count_correct(Intervals gold, Intervals found, size_t correct[OVERLAP_COUNT]) {
    const Interval *claimed[OVERLAP_COUNT] = {};
    for (size_t i = 0; i < found.count; i++) {
        Overlap best = best_overlap(&gold, &found.at[i]);
        for (int k = 0; k < OVERLAP_COUNT; k++)
            if (100 * best.shared >= OVERLAPS[k] * best.joint && best.gold != claimed[k]) {
                claimed[k] = best.gold;
                correct[k]++;
            }
    }
}

/* The edit distance, by Myers's bit vectors. Neighbours in Levenshtein's table D differ by -1, 0 or 1, so a
 * column of a strip of 64 rows is two words, and only the strip's last row is kept. */

enum { STRIP_ROWS = 64 };

/* matches: [labels] the strip's rows that have each label
 * slopes:  [columns] D[row][j + 1] - D[row][j], of the row above the strip, and then of its last row */
static void sweep_strip(const uint64_t *matches, size_t height, Intervals columns, int8_t *slopes) {
    uint64_t rises_down = UINT64_MAX, falls_down = 0;
    for (size_t j = 0; j < columns.count; j++) {
        uint64_t rises_above = slopes[j] > 0, falls_above = slopes[j] < 0;
        uint64_t match = matches[columns.at[j].label], seeds = match | falls_above;
        uint64_t free_across = (((seeds & rises_down) + rises_down) ^ rises_down) | seeds;
        uint64_t free_down = match | falls_down;
        uint64_t rises = falls_down | ~(free_across | rises_down), falls = rises_down & free_across;
        slopes[j] = (int8_t)((int)(rises >> (height - 1) & 1) - (int)(falls >> (height - 1) & 1));
        rises = rises << 1 | rises_above;
        falls = falls << 1 | falls_above;
        rises_down = falls | ~(free_down | rises);
        falls_down = rises & free_down;
    }
}

static void clear_matches(uint64_t *matches, Intervals segments) {
    for (size_t i = 0; i < segments.count; i++)
        matches[segments.at[i].label] = 0;
}

/* matches: room for [labels]; slopes: room for [columns] */
static ptrdiff_t edit_distance(Intervals rows, Intervals columns, uint64_t *matches, int8_t *slopes) {
    clear_matches(matches, rows);
    clear_matches(matches, columns);
    memset(slopes, 1, columns.count);
    for (size_t top = 0; top < rows.count; top += STRIP_ROWS) {
        Intervals strip = {rows.at + top, MIN(rows.count - top, STRIP_ROWS)};
        for (size_t i = 0; i < strip.count; i++)
            matches[strip.at[i].label] |= UINT64_C(1) << i;
        sweep_strip(matches, strip.count, columns, slopes);
        clear_matches(matches, strip);
    }
    ptrdiff_t distance = (ptrdiff_t)rows.count;
    for (size_t j = 0; j < columns.count; j++)
        distance += slopes[j];
    return distance;
}

static double edit_score(Intervals gold, Intervals found, uint64_t *matches, int8_t *slopes) {
    if ((double)gold.count * (double)found.count > (double)MOST_EDITED_SEGMENTS * MOST_EDITED_SEGMENTS)
        return NAN;
    double longer = (double)MAX(gold.count, found.count);
    return longer > 0 ? 100 * (1 - (double)edit_distance(gold, found, matches, slopes) / longer) : 100;
}

Status segments_compare(Intervals gold, Intervals found, int32_t label_count, Arena *scratch,
                        SegmentTally *tally) {
    uint64_t *matches = ARENA_ARRAY(scratch, uint64_t, (size_t)label_count);
    int8_t *slopes = ARENA_ARRAY(scratch, int8_t, found.count);
    if (!matches || !slopes)
        return fail_memory();
    *tally = (SegmentTally){.sequences = 1, .gold = gold.count, .found = found.count};
    tally->edit_sum = edit_score(gold, found, matches, slopes);
    count_correct(gold, found, tally->correct);
    return TAGLINE_OK;
}

void segment_tally_add(SegmentTally *sum, const SegmentTally *more) {
    sum->sequences += more->sequences;
    sum->gold += more->gold;
    sum->found += more->found;
    for (int k = 0; k < OVERLAP_COUNT; k++)
        sum->correct[k] += more->correct[k];
    sum->edit_sum += more->edit_sum;
}

double segment_tally_edit(const SegmentTally *tally) {
    return tally->sequences ? tally->edit_sum / (double)tally->sequences : 0;
}
