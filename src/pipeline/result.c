#include "pipeline/result.h"

#include <math.h>

static Slice join_words(Sentence *sentences, size_t count, Arena *arena) {
    size_t size = 0;
    for (size_t s = 0; s < count; s++)
        for (size_t t = 0; t < sentences[s].token_count; t++)
            size += sentences[s].tokens[t].word.size + 1;
    char *text = ARENA_ARRAY(arena, char, size), *at = text;
    for (size_t s = 0; text && s < count; s++)
        for (size_t t = 0; t < sentences[s].token_count; t++) {
            Slice *word = &sentences[s].tokens[t].word;
            word->data = memcpy(at, word->data, word->size);
            at += word->size;
            *at++ = ' ';
        }
    return (Slice){text, size ? size - 1 : 0};
}

Status result_of(Document *document, const Record *record, Arena *arena, Result *result) {
    Sentence *sentences = record->sentence_count ? &document->sentences[record->first_sentence] : nullptr;
    Slice text = record->text.data ? record->text : join_words(sentences, record->sentence_count, arena);
    *result = (Result){text, sentences, record->sentence_count};
    return arena_status(arena);
}

/* Readings */

/* A reading of the first few sentences: one of those before the latest, and a path of the latest. */
typedef struct {
    uint8_t earlier, rank;
} Step;

enum { MOST_READINGS = UINT8_MAX };

/* Extends the readings so far by a sentence, and returns how many there now are. Both they and the paths
 * are in order, so the next best is the next untried path of some reading.  scores: log probabilities */
static size_t extend_readings(const Sentence *sentence, size_t wanted, double *scores, size_t count,
                              Step *steps) {
    double earlier[MOST_READINGS], paths[MOST_READINGS];
    uint8_t untried[MOST_READINGS] = {};
    size_t path_count = MIN(sentence->path_count, wanted);
    memcpy(earlier, scores, count * sizeof *scores);
    for (size_t p = 0; p < path_count; p++)
        paths[p] = log(sentence->paths[p].probability);
    for (size_t made = 0; made < wanted; made++) {
        size_t best = count;
        for (size_t r = 0; r < count; r++)
            if (untried[r] < path_count && (best == count || earlier[r] + paths[untried[r]] > scores[made])) {
                best = r;
                scores[made] = earlier[r] + paths[untried[r]];
            }
        if (best == count)
            return made;
        steps[made] = (Step){(uint8_t)best, untried[best]++};
    }
    return wanted;
}

Status result_readings(const Result *result, Arena *arena, Reading **readings, size_t *count) {
    size_t wanted = MIN(*count, MOST_READINGS), length = result->sentence_count;
    Step *steps = ARENA_ARRAY(arena, Step, length * wanted);       /* [sentences, wanted] */
    uint8_t *ranks = ARENA_ARRAY(arena, uint8_t, wanted * length); /* [wanted, sentences] */
    *readings = ARENA_ARRAY(arena, Reading, wanted);
    if (!steps || !ranks || !*readings)
        return fail_memory();
    double scores[MOST_READINGS] = {};
    *count = 1;
    for (size_t s = 0; s < length; s++)
        *count = extend_readings(&result->sentences[s], wanted, scores, *count, &steps[s * wanted]);
    for (size_t r = 0; r < *count; r++) {
        (*readings)[r] = (Reading){&ranks[r * length], exp(scores[r])};
        for (size_t s = length, at = r; s-- > 0; at = steps[s * wanted + at].earlier)
            ranks[r * length + s] = steps[s * wanted + at].rank;
    }
    return TAGLINE_OK;
}

/* Spans */

size_t span_walk_offset(SpanWalk *walk, const char *place) {
    Slice text = walk->result->text;
    size_t bytes = (size_t)(place - text.data);
    walk->units_passed += offsets_count(slice_between(text, walk->bytes_passed, bytes), walk->unit);
    walk->bytes_passed = bytes;
    return walk->units_passed;
}

bool span_walk_next(SpanWalk *walk, FoundSpan *found) {
    if (walk->tags->scheme == SCHEME_PLAIN)
        return false;
    for (Span *span = &walk->span; walk->sentence < walk->result->sentence_count; walk->sentence++) {
        const Sentence *sentence = &walk->result->sentences[walk->sentence];
        const Path *path = reading_path(walk->result, walk->reading, walk->sentence);
        if (tagset_next_span(walk->tags, path->tags, sentence->token_count, span)) {
            Slice first = sentence->tokens[span->start].word, last = sentence->tokens[span->end - 1].word;
            found->text = (Slice){first.data, (size_t)(last.data - first.data) + last.size};
            found->start = span_walk_offset(walk, first.data);
            found->end = span_walk_offset(walk, last.data + last.size);
            found->label = span->label;
            found->confidence = path->confidence ? path_span_confidence(path, span->start, span->end) : NAN;
            return true;
        }
        *span = (Span){};
    }
    return false;
}

/* Segments */

/* The chance that every step is right would fall towards 0 with the length, however good the model. */
static float mean_confidence(const Path *path, size_t start, size_t end) {
    double sum = 0;
    for (size_t t = start; t < end; t++)
        sum += path->confidence[t];
    return (float)(sum / (double)(end - start));
}

/* As tagset_next_span(), for runs of a plain tag. */
static bool next_run(const TagSet *tags, const int32_t *ids, size_t count, Span *run) {
    size_t start = run->end;
    while (start < count && ids[start] == withheld_tag(tags))
        start++;
    if (start == count)
        return false;
    size_t end = start + 1;
    while (end < count && ids[end] == ids[start])
        end++;
    *run = (Span){start, end, string_table_at(&tags->labels, ids[start])};
    return true;
}

bool segment_walk_next(SegmentWalk *walk, Segment *segment) {
    const TagSet *tags = walk->tags;
    for (Span *span = &walk->span; walk->sentence < walk->result->sentence_count; walk->sentence++) {
        size_t count = walk->result->sentences[walk->sentence].token_count;
        const Path *path = reading_path(walk->result, walk->reading, walk->sentence);
        if ((tags->scheme == SCHEME_PLAIN ? next_run : tagset_next_span)(tags, path->tags, count, span)) {
            segment->start = walk->steps_passed + span->start;
            segment->end = walk->steps_passed + span->end;
            segment->label = string_table_find(&tags->labels, span->label);
            segment->confidence = path->confidence ? mean_confidence(path, span->start, span->end) : NAN;
            return true;
        }
        walk->steps_passed += count;
        *span = (Span){};
    }
    return false;
}

/* Leaving out what is unsure */

static void drop_unsure(Path *path, size_t count, const TagSet *tags, bool are_segments, float least) {
    if (tags->scheme == SCHEME_PLAIN) {
        for (size_t t = 0; t < count; t++)
            if (path->confidence[t] < least)
                path->tags[t] = withheld_tag(tags);
        return;
    }
    for (Span span = {}; tagset_next_span(tags, path->tags, count, &span);)
        if ((are_segments ? mean_confidence : path_span_confidence)(path, span.start, span.end) < least)
            for (size_t t = span.start; t < span.end; t++)
                path->tags[t] = OUTSIDE_TAG;
}

void document_drop_unsure(Document *document, const TagSet *tags, const FeatureSet *features, float least) {
    bool are_segments = tagset_has_segments(tags, features);
    for (size_t s = 0; s < document->sentence_count; s++) {
        Sentence *sentence = &document->sentences[s];
        for (size_t p = 0; p < sentence->path_count; p++)
            drop_unsure(&sentence->paths[p], sentence->token_count, tags, are_segments, least);
    }
}
