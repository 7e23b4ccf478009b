/* The training loop. The team's leader plans each step, and then all members compute it together. */
#include <math.h>

#include "train/memory.h"

enum { STEPS_BETWEEN_AVERAGES = 8, PRETRAINING_STEP_TOKENS = 600, PRETRAINING_WARM_UP_STEPS = 100 };

typedef struct {
    Run *run;
    uint64_t key;
    size_t tokens_before;     /* of the run, before this step */
    size_t pretraining_steps; /* on unlabelled text alone, before the first epoch's batches */
    char stage[48];
    Matrix rooms; /* a row for each member, in mixed precision */

    /* The step that the leader has planned. */
    Status status;
    Buffer excerpts; /* Excerpt[] */
    WordIndex index;
    Arena scratch;
    LossTape tape;
    double rate, progress, progress_after;

    double tagging_loss, next_word_loss; /* summed over sentences, and over `predictions` */
    size_t predictions;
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

/* Plans the network's work on epoch->excerpts. */
static Status plan_loss(Epoch *epoch, uint64_t key, int team_size) {
    Run *run = epoch->run;
    const Network *network = &run->model->network;
    const Excerpt *excerpts = BUFFER_ITEMS(&epoch->excerpts, Excerpt);
    int count = (int)BUFFER_COUNT(&epoch->excerpts, Excerpt);
    TRY(buffer_status(&epoch->excerpts));
    arena_reset(&epoch->scratch);
    word_index_clear(&epoch->index);
    Batch batch;
    TRY(batch_build(&epoch->index, &network->settings, excerpts, count, &epoch->scratch, &batch));
    Planner planner = {&epoch->scratch, run->kernels, team_size, .learns = true, .key = key};
    TRY(loss_plan(network, &planner, &batch, &epoch->tape));
    TRY(memory_check_step(run, &epoch->scratch));
    return optimiser_plan(&run->optimiser, &epoch->tape, &epoch->scratch);
}

static Status plan_pretraining_step(Epoch *epoch, size_t index, uint64_t key, int team_size) {
    const Run *run = epoch->run;
    unlabelled_draw(&run->unlabelled, random_at(key, 1), PRETRAINING_STEP_TOKENS, &epoch->excerpts);
    TRY(plan_loss(epoch, key, team_size));
    epoch->rate = run->model->network.settings.rate * fmin(1, (double)index / PRETRAINING_WARM_UP_STEPS);
    return listener_progress(&run->job->listener, "pretraining",
                             (double)index / (double)epoch->pretraining_steps, NAN);
}

static Status plan_step(Epoch *epoch, size_t index, int team_size) {
    const Run *run = epoch->run;
    const Settings *settings = &run->model->network.settings;
    uint64_t key = random_at(epoch->key, index + 1);
    epoch->excerpts.size = 0;
    if (index < epoch->pretraining_steps)
        return plan_pretraining_step(epoch, index, key, team_size);

    const Excerpt *labelled;
    int count = batches_get(&run->batches, index - epoch->pretraining_steps, &labelled), tokens = 0;
    for (int i = 0; i < count; i++)
        tokens += labelled[i].count;
    buffer_add(&epoch->excerpts, labelled, (size_t)count * sizeof *labelled);
    unlabelled_draw(&run->unlabelled, random_at(key, 1),
                    (int)fminf(settings->unlabelled_share * (float)tokens, 1e6f), &epoch->excerpts);
    TRY(plan_loss(epoch, key, team_size));
    epoch->progress = share_of_run(run, epoch->tokens_before);
    epoch->rate = scheduled_rate(settings, epoch->progress);
    epoch->tokens_before += (size_t)tokens;
    epoch->progress_after = share_of_run(run, epoch->tokens_before);
    return report_progress(epoch);
}

static void run_steps(const Compute *on, Epoch *epoch, double averaged_until) {
    Run *run = epoch->run;
    size_t steps = epoch->pretraining_steps + run->batches.count;
    for (size_t i = 0; i < steps; i++) {
        if (compute_leads(on))
            epoch->status = plan_step(epoch, i, on->team.size);
        compute_wait(on);
        if (epoch->status != TAGLINE_OK)
            return;
        double progress_after = epoch->progress_after;
        Loss loss = loss_compute(on, &run->model->network, &epoch->tape);
        if (!isfinite(loss.joint) || !optimiser_step(on, &run->optimiser, epoch->rate)) {
            if (compute_leads(on))
                epoch->tagging_loss = NAN;
            return;
        }
        if (i < epoch->pretraining_steps)
            continue;
        if (i % STEPS_BETWEEN_AVERAGES == 0 || i + 1 == steps) {
            optimiser_average(on, &run->optimiser, averaged_until, progress_after);
            averaged_until = progress_after;
        }
        if (compute_leads(on)) {
            const Batch *batch = &epoch->tape.pass.batch;
            epoch->tagging_loss += loss.tagging * batch->labelled.count;
            epoch->next_word_loss += loss.next_word * batch->tokens;
            epoch->predictions += (size_t)batch->tokens;
        }
    }
}

static void work(const Team *team, void *context) {
    Epoch *epoch = context;
    const Run *run = epoch->run;
    uint64_t mode = subnormals_flush();
    Compute on = {run->kernels, *team, .room = matrix_rows(epoch->rooms, team->rank, 1).data};
    run_steps(&on, epoch, share_of_run(run, run->model->epoch_count * run->batches.tokens));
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
    if (result->number == 1)
        epoch.pretraining_steps =
            (size_t)settings->pretrain * run->unlabelled.tokens / PRETRAINING_STEP_TOKENS;
    snprintf(epoch.stage, sizeof epoch.stage, "epoch %d/%d", result->number, result->count);
    batches_shuffle(&run->batches, settings, random_at(epoch.key, 0));
    int threads = team_size_for(run->job->threads);
    Arena lasting = {0};
    if (settings->mixed_precision && run->kernels->shorts_are_faster)
        epoch.rooms = matrix_new(&lasting, threads, SHORT_ROOM);
    if ((epoch.status = arena_status(&lasting)) == TAGLINE_OK)
        team_run(threads, work, &epoch);
    arena_free(&lasting);
    buffer_free(&epoch.excerpts);
    word_index_free(&epoch.index);
    arena_free(&epoch.scratch);
    TRY(epoch.status);
    if (!isfinite(epoch.tagging_loss) || !parameters_are_finite(&run->model->parameters))
        return fail_diverged(run);
    result->loss = epoch.tagging_loss / (double)run->batches.excerpt_count;
    result->perplexity =
        epoch.next_word_loss > 0 ? exp(epoch.next_word_loss / (double)epoch.predictions) : NAN;
    result->tokens_per_s = tokens / (clock_seconds() - started);
    return TAGLINE_OK;
}
