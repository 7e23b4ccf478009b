/* An epoch's score on the dev split, at the span bias that suits it.
 *
 * A span adds to F1 if its probability is above half of F1, but Viterbi wants it to beat all else. So where
 * F1 is low, or dev is unlike the training data, the best path leaves out spans that are worth the risk. A
 * bias on the tags that start a span mends that, and favours no length. */
#include <math.h>

#include "text/score.h"
#include "train/run.h"

enum { FEWEST_SPANS = 100 };
static constexpr double FOUND_ENOUGH = 0.95; /* of the spans that there are */

Status run_tag_dev(Run *run, size_t documents, bool confidences, const char *stage) {
    BulkJob job = {{.confidences = confidences}, run->job->threads, &run->job->listener, stage};
    return tag_all(&run->dev_tagger, run->model, &job, run->data.dev.documents, documents);
}

static Status tally_dev(Run *run, int bias, Tally *tally) {
    Model *model = run->model;
    const Split *dev = &run->data.dev;
    float of_best_epoch = model->span_bias;
    model->span_bias = (float)bias;
    Status status = run_tag_dev(run, dev->size.documents, false, "scoring dev");
    model->span_bias = of_best_epoch;
    TRY(status);
    *tally = tally_headline(dev->documents, dev->size.documents, &model->tags, &model->features);
    return TAGLINE_OK;
}

static bool finds_too_few(Tally tally) {
    return tally.gold >= FEWEST_SPANS && (double)tally.found < FOUND_ENOUGH * (double)tally.gold;
}

static Status climb(Run *run, DevScore *result) {
    int most = run->model->network.settings.tune_recall ? MOST_SPAN_BIAS : 0;
    Tally tally;
    TRY(tally_dev(run, 0, &tally));
    *result = (DevScore){tally_f1(tally), 0};
    for (int bias = 1; bias <= most && finds_too_few(tally); bias++) {
        TRY(tally_dev(run, bias, &tally));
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
    parameters_bind(&run->model->parameters, optimiser_result(optimiser), optimiser->gradients);
    Status status = climb(run, result);
    parameters_bind(&run->model->parameters, optimiser->states[STATE_WEIGHTS], optimiser->gradients);
    return status;
}
