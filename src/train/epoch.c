/* The training loop. The team's leader plans each step, and then all members compute it together. */
#include <math.h>

#include "train/memory.h"

enum { STEPS_BETWEEN_AVERAGES = 8 };

typedef struct {
    Run *run;
    uint64_t key;
    size_t tokens_before; /* of the run, before this step */
    char stage[48];
    Matrix rooms; /* a row for each member, in mixed precision */

    /* The step that the leader has planned. */
    Status status;
    WordIndex index;
    Arena scratch;
    LossTape tape;
    double progress, progress_after;

    double tagging_loss, language_loss; /* summed over sentences, and over tokens */
} Epoch;

static double share_of_run(const Run *run, size_t tokens) {
    return (double)tokens / ((double)run->batches.tokens * run->model->network.settings.epochs);
}

static Status report_progress(const Epoch *epoch) {
    const Run *run = epoch->run;
    double done = epoch->progress - share_of_run(run, run->epochs_before * run->batches.tokens);
    double seconds_left = done > 0 ? (clock_seconds() - run->started) * (1 - epoch->progress) / done : NAN;
    return listener_progress(&run->job->listener, epoch->stage, epoch->progress, seconds_left);
}

static Status plan_step(Epoch *epoch, size_t index, int team_size) {
    Run *run = epoch->run;
    const Network *network = &run->model->network;
    const Excerpt *excerpts;
    int count = batches_get(&run->batches, index, &excerpts);
    Batch batch;
    arena_reset(&epoch->scratch);
    word_index_clear(&epoch->index);
    TRY(batch_build(&epoch->index, &network->settings, excerpts, count, &epoch->scratch, &batch));
    Planner planner = {&epoch->scratch, run->kernels, team_size, .learns = true,
                       .key = random_at(epoch->key, index + 1)};
    TRY(loss_plan(network, &planner, &batch, &epoch->tape));
    TRY(memory_check_step(run, &epoch->scratch));
    TRY(optimiser_plan(&run->optimiser, &epoch->tape, &epoch->scratch));
    epoch->progress = share_of_run(run, epoch->tokens_before);
    epoch->tokens_before += (size_t)batch.tokens;
    epoch->progress_after = share_of_run(run, epoch->tokens_before);
    return report_progress(epoch);
}

static void run_steps(const Compute *on, Epoch *epoch, double averaged_until) {
    Run *run = epoch->run;
    for (size_t i = 0; i < run->batches.count; i++) {
        if (compute_leads(on))
            epoch->status = plan_step(epoch, i, on->team.size);
        compute_wait(on);
        if (epoch->status != TAGLINE_OK)
            return;
        double progress_after = epoch->progress_after;
        Loss loss = loss_compute(on, &run->model->network, &epoch->tape);
        if (!isfinite(loss.joint) || !optimiser_step(on, &run->optimiser, epoch->progress)) {
            if (compute_leads(on))
                epoch->tagging_loss = NAN;
            return;
        }
        if (i % STEPS_BETWEEN_AVERAGES == 0 || i + 1 == run->batches.count) {
            optimiser_average(on, &run->optimiser, averaged_until, progress_after);
            averaged_until = progress_after;
        }
        if (compute_leads(on)) {
            epoch->tagging_loss += loss.tagging * epoch->tape.pass.batch.sentences.count;
            epoch->language_loss += loss.language / DIRECTIONS * epoch->tape.pass.batch.tokens;
        }
    }
}

static void work(const Team *team, void *context) {
    Epoch *epoch = context;
    const Run *run = epoch->run;
    uint64_t mode = subnormals_flush();
    Compute on = {run->kernels, *team, matrix_rows(epoch->rooms, team->rank, 1).data};
    run_steps(&on, epoch,
              share_of_run(run, run->model->epoch_count * run->batches.tokens));
    subnormals_restore(mode);
}

static Status fail_diverged(const Run *run) {
    const Settings *settings = &run->model->network.settings;
    return fail(
        TAGLINE_ERROR_DATA,
        "training diverged in epoch %zu, where the loss was no longer finite; try a lower --rate than %g%s",
        run->model->epoch_count + 1, (double)settings->rate, settings->clip > 0 ? "" : ", or set --clip");
}

Status run_epoch(Run *run, tagline_epoch *result) {
    const Settings *settings = &run->model->network.settings;
    double started = clock_seconds(), tokens = (double)run->batches.tokens;
    Epoch epoch = {.run = run,
                   .key = random_at((uint64_t)settings->seed, (uint64_t)result->number),
                   .tokens_before = run->model->epoch_count * run->batches.tokens};
    snprintf(epoch.stage, sizeof epoch.stage, "epoch %d/%d", result->number, result->count);
    batches_shuffle(&run->batches, settings, random_at(epoch.key, 0));
    int threads = team_size_for(run->job->threads);
    Arena lasting = {0};
    if (settings->mixed_precision && run->kernels->shorts_are_faster)
        epoch.rooms = matrix_new(&lasting, threads, SHORT_ROOM);
    if ((epoch.status = arena_status(&lasting)) == TAGLINE_OK)
        team_run(threads, work, &epoch);
    arena_free(&lasting);
    word_index_free(&epoch.index);
    arena_free(&epoch.scratch);
    TRY(epoch.status);
    if (!isfinite(epoch.tagging_loss) || !parameters_are_finite(&run->model->parameters))
        return fail_diverged(run);
    result->loss = epoch.tagging_loss / (double)run->batches.excerpt_count;
    result->perplexity = settings_have_lm(settings) ? exp(epoch.language_loss / tokens) : NAN;
    result->tokens_per_s = tokens / (clock_seconds() - started);
    return TAGLINE_OK;
}
