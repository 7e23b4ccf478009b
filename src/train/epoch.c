/* The training loop. A few members each plan one of the next steps, and then all compute those in turn. */
#include <math.h>

#include "train/memory.h"

static constexpr int STEPS_BETWEEN_AVERAGES = 8;
static constexpr int PRETRAINING_STEP_TOKENS = 600;
static constexpr int PRETRAINING_WARM_UP_STEPS = 100;
static constexpr int MOST_PLANNERS = 4;

/* What one member has planned. No plan depends on the weights. */
typedef struct {
    Buffer excerpts; /* Excerpt[] */
    WordIndex index;
    Arena scratch;
    LossTape tape;
    bool lacked_memory;
} Step;

typedef struct {
    Run *run;
    uint64_t key;
    size_t tokens_before;     /* of the run, before this step */
    size_t pretraining_steps; /* on unlabelled text alone, before the first epoch's batches */
    char stage[48];
    Matrix rooms; /* a row for each member, in mixed precision */
    Step steps[MOST_PLANNERS];

    /* The step that the leader has begun. */
    Status status;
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

static void list_excerpts(const Epoch *epoch, size_t index, uint64_t key, Buffer *excerpts) {
    const Run *run = epoch->run;
    float unlabelled_tokens = PRETRAINING_STEP_TOKENS;
    excerpts->size = 0;
    if (index >= epoch->pretraining_steps) {
        const Excerpt *labelled;
        int count = batches_get(&run->batches, index - epoch->pretraining_steps, &labelled), tokens = 0;
        for (int i = 0; i < count; i++)
            tokens += labelled[i].count;
        buffer_add(excerpts, labelled, (size_t)count * sizeof *labelled);
        unlabelled_tokens = fminf(run->model->network.settings.unlabelled_share * (float)tokens, 1e6f);
    }
    unlabelled_draw(&run->unlabelled, key, (int)unlabelled_tokens, excerpts);
}

/* It can fail only for lack of memory. */
static Status plan_step(const Epoch *epoch, size_t index, int team_size, Step *step) {
    const Network *network = &epoch->run->model->network;
    uint64_t key = random_at(epoch->key, index + 1);
    list_excerpts(epoch, index, random_at(key, 1), &step->excerpts);
    TRY(buffer_status(&step->excerpts));
    arena_reset(&step->scratch);
    word_index_clear(&step->index);
    Batch batch;
    TRY(batch_build(&step->index, &network->settings, BUFFER_ITEMS(&step->excerpts, Excerpt),
                    (int)BUFFER_COUNT(&step->excerpts, Excerpt), &step->scratch, &batch));
    Planner planner = {&step->scratch, epoch->run->kernels, team_size, .learns = true, .key = key};
    return loss_plan(network, &planner, &batch, &step->tape);
}

static Status begin_step(Epoch *epoch, size_t index, Step *step) {
    Run *run = epoch->run;
    const Settings *settings = &run->model->network.settings;
    if (step->lacked_memory)
        return fail_memory();
    size_t bytes = 0;
    for (int i = 0; i < MOST_PLANNERS; i++)
        bytes += arena_size(&epoch->steps[i].scratch);
    TRY(memory_check_steps(run, bytes));
    TRY(optimiser_plan(&run->optimiser, &step->tape, &step->scratch));
    if (index < epoch->pretraining_steps) {
        epoch->rate = settings->rate * fmin(1, (double)index / PRETRAINING_WARM_UP_STEPS);
        return listener_progress(&run->job->listener, "pretraining",
                                 (double)index / (double)epoch->pretraining_steps, NAN);
    }
    Sentences labelled = step->tape.pass.batch.labelled;
    epoch->progress = share_of_run(run, epoch->tokens_before);
    epoch->rate = scheduled_rate(settings, epoch->progress);
    epoch->tokens_before += (size_t)labelled.starts[labelled.count];
    epoch->progress_after = share_of_run(run, epoch->tokens_before);
    return report_progress(epoch);
}

static void add_loss(Epoch *epoch, Loss loss, const Batch *batch) {
    epoch->tagging_loss += loss.tagging * batch->labelled.count;
    epoch->next_word_loss += loss.next_word * batch->tokens;
    epoch->predictions += (size_t)batch->tokens;
}

static void run_steps(const Compute *on, Epoch *epoch, double averaged_until) {
    Run *run = epoch->run;
    const Network *network = &run->model->network;
    size_t steps = epoch->pretraining_steps + run->batches.count, rank = (size_t)on->team.rank;
    /* Each plan holds a step's memory. Where words are not shared that is much, and planning takes little
     * time. */
    size_t planners =
        settings_share_words(&network->settings) ? (size_t)MIN(on->team.size, MOST_PLANNERS) : 1;
    for (size_t i = 0; i < steps; i++) {
        Step *step = &epoch->steps[i % planners];
        if (i % planners == 0) {
            if (rank < planners && i + rank < steps)
                step[rank].lacked_memory =
                    plan_step(epoch, i + rank, on->team.size, &step[rank]) != TAGLINE_OK;
            compute_wait(on);
        }
        if (compute_leads(on))
            epoch->status = begin_step(epoch, i, step);
        compute_wait(on);
        if (epoch->status != TAGLINE_OK)
            return;
        double progress_after = epoch->progress_after;
        bool has_labels = i >= epoch->pretraining_steps;
        Loss loss = loss_compute(on, network, &step->tape);
        if (has_labels && compute_leads(on))
            add_loss(epoch, loss, &step->tape.pass.batch);
        if (!isfinite(loss.joint) || !optimiser_step(on, &run->optimiser, epoch->rate)) {
            if (compute_leads(on))
                epoch->tagging_loss = NAN;
            return;
        }
        if (has_labels && (i % STEPS_BETWEEN_AVERAGES == 0 || i + 1 == steps)) {
            optimiser_average(on, &run->optimiser, averaged_until, progress_after);
            averaged_until = progress_after;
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
    Arena lasting = {};
    if (settings->mixed_precision && run->kernels->shorts_are_faster)
        epoch.rooms = matrix_new(&lasting, threads, SHORT_ROOM);
    if ((epoch.status = arena_status(&lasting)) == TAGLINE_OK)
        team_run(threads, work, &epoch);
    arena_free(&lasting);
    for (Step *step = epoch.steps; step < epoch.steps + MOST_PLANNERS; step++) {
        buffer_free(&step->excerpts);
        word_index_free(&step->index);
        arena_free(&step->scratch);
    }
    TRY(epoch.status);
    if (!isfinite(epoch.tagging_loss) || !parameters_are_finite(&run->model->parameters))
        return fail_diverged(run);
    result->loss = epoch.tagging_loss / (double)run->batches.excerpt_count;
    result->perplexity =
        epoch.next_word_loss > 0 ? exp(epoch.next_word_loss / (double)epoch.predictions) : NAN;
    result->tokens_per_s = tokens / (clock_seconds() - started);
    return TAGLINE_OK;
}
