#include "text/score_corpus.h"

typedef struct {
    const TagSet *tags;
    Scheme scheme; /* of the corpus */
    bool is_strict;
    Scores *scores;
    Mistakes *mistakes;
    Buffer gold, found; /* Span[] of the open passage */
    Buffer written;     /* Tag[] of one sentence */
} Scorer;

static Spans spans_in(const Buffer *buffer) {
    return (Spans){BUFFER_ITEMS(buffer, const Span), BUFFER_COUNT(buffer, Span)};
}

/* Where token `t` is, in the passage's units. */
static Span place_of(const Passage *passage, const Sentence *sentence, size_t t) {
    if (!passage->text.data)
        return (Span){.start = t, .end = t + 1};
    size_t start = (size_t)(sentence->tokens[t].word.data - passage->text.data);
    return (Span){.start = start, .end = start + sentence->tokens[t].word.size};
}

/* The tag that `spans` give the token at `place`, telling apart no more roles than the scheme does. */
static Tag tag_at(Spans *spans, Span place, Scheme scheme) {
    if (spans_meet(spans, &place) == MATCH_NOTHING)
        return (Tag){.role = ROLE_OUTSIDE};
    bool begins = !scheme_merges_neighbours(scheme) && place.start <= spans->at->start;
    bool ends = scheme_marks_ends(scheme) && place.end >= spans->at->end;
    Role role = begins ? (ends ? ROLE_SINGLE : ROLE_BEGIN) : (ends ? ROLE_END : ROLE_INSIDE);
    return (Tag){role, spans->at->label};
}

static void count_tokens(const Scorer *scorer, const Passage *passage, const Sentence *sentences,
                         size_t count) {
    Spans golds = passage->gold, founds = passage->found;
    for (const Sentence *sentence = sentences; sentence < sentences + count; sentence++)
        for (size_t t = 0; t < sentence->token_count; t++) {
            Span place = place_of(passage, sentence, t);
            Tag gold = tag_at(&golds, place, scorer->scheme), found = tag_at(&founds, place, scorer->scheme);
            scorer->scores->tokens++;
            scorer->scores->correct_tokens += tag_equal(gold, found);
        }
}

static void collect_found(Scorer *scorer, const Passage *passage, const Sentence *sentence) {
    const int32_t *ids = sentence->paths->tags;
    if (scorer->tags->scheme == SCHEME_PLAIN) {
        for (size_t t = 0; t < sentence->token_count; t++)
            BUFFER_PUSH(&scorer->found, Span, {t, t + 1, string_table_at(&scorer->tags->labels, ids[t])});
        return;
    }
    for (Span span = {}; tagset_next_span(scorer->tags, ids, sentence->token_count, &span);)
        BUFFER_PUSH(&scorer->found, Span,
                    {place_of(passage, sentence, span.start).start,
                     place_of(passage, sentence, span.end - 1).end, span.label});
}

/* Scores the sentences against the gold spans that have been collected. */
static Status close_passage(Scorer *scorer, Passage passage, const Sentence *sentences, size_t count) {
    for (size_t s = 0; s < count; s++)
        collect_found(scorer, &passage, &sentences[s]);
    TRY(buffer_status(&scorer->gold));
    TRY(buffer_status(&scorer->found));
    passage.gold = spans_in(&scorer->gold);
    passage.found = spans_in(&scorer->found);
    scorer->gold.size = scorer->found.size = 0;
    count_tokens(scorer, &passage, sentences, count);
    TRY(scores_add(scorer->scores, &passage));
    return mistakes_add(scorer->mistakes, scorer->scores, &passage);
}

static Status drop_ill_formed(Scorer *scorer, const Sentence *sentence) {
    scorer->written.size = 0;
    Tag *tags = buffer_extend(&scorer->written, sentence->token_count * sizeof *tags);
    if (!tags || scorer->gold.failed)
        return fail_memory();
    for (size_t t = 0; t < sentence->token_count; t++)
        tags[t] = tag_parse(sentence->tokens[t].tag, scorer->scheme);
    scorer->gold.size = sizeof(Span) * spans_keep_well_formed(BUFFER_ITEMS(&scorer->gold, Span),
                                                              sentence->span_count, tags, scorer->scheme);
    return TAGLINE_OK;
}

static Status score_sentence(Scorer *scorer, const Record *record, const Sentence *sentence) {
    if (scorer->tags->scheme == SCHEME_PLAIN) {
        for (size_t t = 0; t < sentence->token_count; t++)
            BUFFER_PUSH(&scorer->gold, Span, {t, t + 1, sentence->tokens[t].tag});
    } else {
        buffer_add(&scorer->gold, sentence->spans, sentence->span_count * sizeof(Span));
        if (scorer->is_strict)
            TRY(drop_ill_formed(scorer, sentence));
    }
    Passage passage = {.tokens = sentence->tokens,
                       .token_count = sentence->token_count,
                       .line = sentence->tokens->line,
                       .name = record->name};
    return close_passage(scorer, passage, sentence, 1);
}

static size_t end_in(const Record *record, const Sentence *sentence) {
    Slice last = sentence->tokens[sentence->token_count - 1].word;
    return (size_t)(last.data - record->text.data) + last.size;
}

/* A passage ends with the first sentence that no gold span runs past. The last takes all that is left. */
static Status score_text(Scorer *scorer, const Record *record, const Sentence *sentences) {
    size_t first = 0, start = 0, reach = 0, next_span = 0;
    for (size_t s = 0; s < record->sentence_count; s++) {
        size_t end = s + 1 < record->sentence_count ? end_in(record, &sentences[s]) : record->text.size;
        for (; next_span < record->span_count && record->spans[next_span].start < end; next_span++) {
            TextSpan span = record->spans[next_span];
            BUFFER_PUSH(&scorer->gold, Span, {span.start - start, span.end - start, span.label});
            reach = span.end;
        }
        if (reach > end)
            continue;
        Passage passage = {.text = slice_between(record->text, start, end), .line = record->line};
        TRY(close_passage(scorer, passage, sentences + first, s + 1 - first));
        first = s + 1;
        start = end;
    }
    return TAGLINE_OK;
}

static Status score_document(Scorer *scorer, const Document *document) {
    for (const Record *record = document->records; record < document->records + document->record_count;
         record++) {
        const Sentence *sentences = document->sentences + record->first_sentence;
        bool is_by_offsets = record->has_spans && scorer->scores->has_spans && !scorer->scores->has_segments;
        if (is_by_offsets)
            TRY(score_text(scorer, record, sentences));
        for (size_t s = 0; !is_by_offsets && s < record->sentence_count; s++)
            TRY(score_sentence(scorer, record, &sentences[s]));
    }
    return TAGLINE_OK;
}

Status score_corpus(const Corpus *corpus, const TagSet *tags, const FeatureSet *features, bool is_strict,
                    Scores *scores, Mistakes *mistakes) {
    Scorer scorer = {.tags = tags,
                     .scheme = corpus->scheme,
                     .is_strict = is_strict,
                     .scores = scores,
                     .mistakes = mistakes};
    scores->has_spans = tags->scheme != SCHEME_PLAIN;
    scores->has_segments = tagset_has_segments(tags, features);
    scores->lacks_words = features->lacks_words;
    Status status = TAGLINE_OK;
    for (size_t d = 0; d < corpus->document_count && status == TAGLINE_OK; d++)
        status = score_document(&scorer, &corpus->documents[d]);
    buffer_free(&scorer.gold);
    buffer_free(&scorer.found);
    buffer_free(&scorer.written);
    return status;
}
