/* An epoch's score on the dev split, at the span bias that suits it.
 *
 * A span adds to F1 if its probability is above half of F1, but Viterbi wants it to beat all else. So where
 * F1 is low, or dev is unlike the training data, the best path leaves out spans that are worth the risk. A
 * bias on the tags that start a span mends that, and favours no length. */
#include <math.h>

#include "text/corpus.h"
#include "text/score.h"
#include "train/run.h"

enum { MOST_SPAN_BIAS = 4, FEWEST_SPANS = 100 };
static const double FOUND_ENOUGH = 0.95; /* of the spans that there are */

Status run_tag_dev(Run *run, size_t documents, bool confidences, const char *stage) {
    BulkJob job = {{.confidences = confidences}, run->job->threads, &run->job->listener, stage};
    return tag_all(&run->dev_tagger, run->model, &job, run->data.dev.documents, documents);
}

void run_bias_spans(const Run *run, int bias, float *weights) {
    const Model *model = run->model;
    float *biases = weights + model->network.emissions.bias->offset;
    for (int32_t tag = 0; bias && tag < tagset_size(&model->tags); tag++)
        biases[tag] += (float)(tagset_starts_span(&model->tags, tag) ? bias : 0);
}

/* It leaves the weights as they were, to the last bit. */
static Status tally_dev(Run *run, float *weights, int bias, Tally *tally) {
    const Model *model = run->model;
    const Split *dev = &run->data.dev;
    const Parameter *biases = model->network.emissions.bias;
    float own[MOST_TAGS];
    memcpy(own, biases->value.data, parameter_size(biases) * sizeof *own);
    run_bias_spans(run, bias, weights);
    Status status = run_tag_dev(run, dev->size.documents, false, "scoring dev");
    memcpy(biases->value.data, own, parameter_size(biases) * sizeof *own);
    TRY(status);
    *tally = tally_headline(dev->documents, dev->size.documents, &model->tags, &model->features);
    return TAGLINE_OK;
}

static bool finds_too_few(Tally tally) {
    return tally.gold >= FEWEST_SPANS && (double)tally.found < FOUND_ENOUGH * (double)tally.gold;
}

static Status climb(Run *run, float *weights, DevScore *result) {
    int most = run->model->network.settings.tune_recall ? MOST_SPAN_BIAS : 0;
    Tally tally;
    TRY(tally_dev(run, weights, 0, &tally));
    *result = (DevScore){tally_f1(tally), 0};
    for (int bias = 1; bias <= most && finds_too_few(tally); bias++) {
        TRY(tally_dev(run, weights, bias, &tally));
        if (tally_f1(tally) <= result->score)
            break;
        *result = (DevScore){tally_f1(tally), bias};
    }
    return TAGLINE_OK;
}

Status run_score_dev(Run *run, DevScore *result) {
    *result = (DevScore){.score = NAN};
    if (run->data.dev.size.documents == 0)
        return TAGLINE_OK;
    const Optimiser *optimiser = &run->optimiser;
    float *weights = optimiser_result(optimiser);
    parameters_bind(&run->model->parameters, weights, optimiser->gradients);
    Status status = climb(run, weights, result);
    parameters_bind(&run->model->parameters, optimiser->states[STATE_WEIGHTS], optimiser->gradients);
    return status;
}
