/* A network is surer than it should be. One factor on all scores mends that, and changes no tag. */
#include <math.h>

#include "text/score.h"
#include "train/run.h"

enum { MOST_TOKENS = 60000, FEWEST_PREDICTIONS = 100, HALVINGS = 6 };
static constexpr float LEAST_SHARPNESS = 0.3f;

/* By how much the predictions are too sure. The confident ones, which users rely on, weigh the most. Those
 * below a half have no say: a lower sharpness raises them if they have one rival, and lowers them if many. */
typedef struct {
    double excess;
    size_t predictions;
} Evidence;

static void add_prediction(Evidence *evidence, double confidence, bool is_right) {
    if (confidence <= 0.5)
        return;
    confidence = fmin(confidence, 1 - 1e-6);
    evidence->excess += (confidence - is_right) * log(confidence / (1 - confidence));
    evidence->predictions++;
}

/* A segment's confidence speaks of its steps, and not of its exact edges. */
static void add_steps(Evidence *evidence, const Sentence *sentence, Span found, Spans *gold) {
    for (size_t t = found.start; t < found.end; t++)
        add_prediction(evidence, sentence->paths->confidence[t],
                       spans_meet(gold, &(Span){.start = t, .end = t + 1}) != MATCH_NOTHING &&
                           slice_equal(gold->at->label, found.label));
}

static void add_sentence(Evidence *evidence, const Model *model, const Sentence *sentence) {
    const TagSet *tags = &model->tags;
    const Path *path = sentence->paths;
    if (tags->scheme == SCHEME_PLAIN) {
        for (size_t t = 0; t < sentence->token_count; t++)
            add_prediction(
                evidence, path->confidence[t],
                slice_equal(string_table_at(&tags->labels, path->tags[t]), sentence->tokens[t].tag));
        return;
    }
    Spans gold = {sentence->spans, sentence->span_count};
    for (Span span = {}; tagset_next_span(tags, path->tags, sentence->token_count, &span);)
        if (tagset_has_segments(tags, &model->features))
            add_steps(evidence, sentence, span, &gold);
        else
            add_prediction(evidence, path_span_confidence(path, span.start, span.end),
                           spans_meet(&gold, &span) == MATCH_EDGES &&
                               slice_equal(gold.at->label, span.label));
}

Status run_calibrate(Run *run) {
    const Split *dev = &run->data.dev;
    size_t documents = dev->size.tokens > MOST_TOKENS
                           ? dev->size.documents * MOST_TOKENS / dev->size.tokens + 1
                           : dev->size.documents;
    float low = LEAST_SHARPNESS, high = 1;
    for (int i = 0; i < HALVINGS && documents; i++) {
        run->model->sharpness = (low + high) / 2;
        TRY(run_tag_dev(run, documents, true, "calibrating"));
        Evidence evidence = {};
        for (const Document *document = dev->documents; document < dev->documents + documents; document++)
            for (size_t s = 0; s < document->sentence_count; s++)
                add_sentence(&evidence, run->model, &document->sentences[s]);
        bool is_too_sure = evidence.predictions >= FEWEST_PREDICTIONS && evidence.excess > 0;
        *(is_too_sure ? &high : &low) = run->model->sharpness;
    }
    run->model->sharpness = high;
    return TAGLINE_OK;
}
