/* A run from start to end: epochs, the choice of the best, and what is kept when it stops early. */
#include "train/run.h"

#include "train/checkpoint.h"
#include "train/files.h"

static Status next_epoch(Run *run) {
    Model *model = run->model;
    double started = clock_seconds();
    tagline_epoch epoch = {.number = (int)model->epoch_count + 1, .count = model->network.settings.epochs};
    TRY(run_epoch(run, &epoch));
    DevScore dev;
    TRY(run_score_dev(run, &dev));
    epoch.dev_score = dev.score;

    /* Of equals, and without dev data, the later is the better trained. */
    const tagline_epoch *best = model_best_epoch(model);
    epoch.is_best = !best || !(epoch.dev_score < best->dev_score);
    if (epoch.is_best) {
        memcpy(run->optimiser.states[STATE_BEST], optimiser_result(&run->optimiser),
               run->optimiser.size * sizeof(float));
        model->span_bias = (float)dev.span_bias;
    }
    epoch.seconds = clock_seconds() - started;
    model->epochs[model->epoch_count++] = epoch;

    if (run->checkpoint)
        TRY(checkpoint_save(run));
    TRY(files_log_epoch(run, &epoch));
    listener_epoch(&run->job->listener, &epoch);
    return TAGLINE_OK;
}

static bool has_lost_patience(const Model *model) {
    size_t patience = (size_t)model->network.settings.patience, peak = 0;
    for (size_t i = 1; i < model->epoch_count; i++)
        if (!(model->epochs[i].dev_score <= model->epochs[peak].dev_score))
            peak = i;
    return patience && model->epoch_count > peak + patience;
}

/* Gives the model its own copy of the best weights, which outlives the run. */
static Status keep_best(Run *run) {
    Model *model = run->model;
    const float *best =
        model->epoch_count ? run->optimiser.states[STATE_BEST] : run->optimiser.states[STATE_WEIGHTS];
    float *weights = ARENA_ARRAY(&model->arena, float, run->optimiser.size);
    TRY(arena_status(&model->arena));
    parameters_bind(&model->parameters, memcpy(weights, best, run->optimiser.size * sizeof(float)), nullptr);
    return TAGLINE_OK;
}

/* Saves the best model so far under another name, so that it never replaces a finished one. */
static Status save_partial(Run *run) {
    TRY(keep_best(run));
    run->model->sharpness = 1;
    return model_save(run->model, run->partial);
}

static Status end_stopped(Run *run) {
    if (!run->partial || !parameters_are_finite(&run->model->parameters))
        return TAGLINE_STOPPED;
    TRY(save_partial(run));
    return fail(TAGLINE_STOPPED,
                "stopped; the best model so far is %s, and the same command with --resume goes on",
                run->partial);
}

/* The run would diverge again from its checkpoint, which would only stand in the way of the next. */
static Status end_diverged(Run *run) {
    SavedError cause;
    error_save(&cause, TAGLINE_ERROR_DATA);
    bool has_model = run->partial && run->model->epoch_count;
    if (has_model)
        TRY(save_partial(run));
    files_drop_checkpoint(run);
    return has_model ? fail(cause.status, "%.500s (the best model before that is %.400s)", cause.message,
                            run->partial)
                     : cause.status;
}

static Status run_epochs(Run *run) {
    Model *model = run->model;
    run->started = clock_seconds();
    run->epochs_before = model->epoch_count;
    while (model->epoch_count < (size_t)model->network.settings.epochs && !has_lost_patience(model))
        TRY(next_epoch(run));
    TRY(keep_best(run));
    return run_calibrate(run);
}

static Status run_all(Run *run) {
    const TrainJob *job = run->job;
    if (job->init && job->vectors)
        return fail(TAGLINE_ERROR_USAGE, "--init keeps its model's word vectors; leave out --vectors");
    TRY(kernels_choose(&run->kernels));
    TRY(files_prepare(run));
    TRY(run_set_up(run));
    if (files_have_checkpoint(run)) {
        TRY(checkpoint_load(run));
        listener_note(&job->listener, "going on after epoch %zu", run->model->epoch_count);
    }
    TRY(files_open_log(run));

    Status status = run_epochs(run);
    if (status == TAGLINE_STOPPED)
        return end_stopped(run);
    if (status == TAGLINE_ERROR_DATA)
        return end_diverged(run);
    TRY(status);
    if (job->output)
        TRY(model_save(run->model, job->output));
    files_clean_up(run);
    return TAGLINE_OK;
}

void run_free(Run *run) {
    if (run->log)
        fclose(run->log);
    bulk_tagger_free(&run->dev_tagger);
    optimiser_free(&run->optimiser);
    data_free(&run->data);
    unlabelled_free(&run->unlabelled);
    arena_free(&run->arena);
    model_free(run->origin);
    model_free(run->model);
}

Status train(const TrainJob *job, Model **model) {
    Run run = {.job = job};
    Status status = run_all(&run);
    if (status == TAGLINE_ERROR_MEMORY && run.memory.allowed)
        status = fail(status, "out of memory; train a smaller network, or with a smaller --batch");
    if (model && (*model = status == TAGLINE_OK ? run.model : nullptr))
        run.model = nullptr;
    run_free(&run);
    return status;
}
