#include "text/score.h"

/* Both lists of spans are in order, so one pass pairs them. */
static void count_spans(const Sentence *sentence, const TagSet *tags, size_t *spans, size_t *correct) {
    const Span *gold = sentence->spans;
    size_t at = 0;
    *spans += sentence->span_count;
    for (Span found = {0}; tagset_next_span(tags, sentence->paths->tags, sentence->token_count, &found);) {
        while (at < sentence->span_count && gold[at].start < found.start)
            at++;
        *spans += 1;
        *correct += at < sentence->span_count && gold[at].start == found.start && gold[at].end == found.end &&
                    slice_equal(gold[at].label, found.label);
    }
}

double score_headline(const Document *documents, size_t count, const TagSet *tags) {
    size_t total = 0, correct = 0;
    for (size_t d = 0; d < count; d++)
        for (size_t s = 0; s < documents[d].sentence_count; s++) {
            const Sentence *sentence = &documents[d].sentences[s];
            if (tags->scheme != SCHEME_PLAIN) {
                count_spans(sentence, tags, &total, &correct);
                continue;
            }
            total += 2 * sentence->token_count;
            for (size_t t = 0; t < sentence->token_count; t++)
                correct += slice_equal(sentence->tokens[t].tag,
                                       string_table_at(&tags->labels, sentence->paths->tags[t]));
        }
    return total ? 200.0 * (double)correct / (double)total : 0;
}
