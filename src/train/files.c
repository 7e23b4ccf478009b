#include "train/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text/print.h"

static const char *with_suffix(Arena *arena, const char *path, const char *suffix) {
    size_t size = strlen(path) + strlen(suffix) + 1;
    char *name = ARENA_ARRAY(arena, char, size);
    if (name)
        snprintf(name, size, "%s%s", path, suffix);
    return name;
}

static Status spares_inputs(const TrainJob *job, const char *path) {
    const char *others[] = {job->dev, job->unlabelled, job->vectors, job->init, job->read.label_names};
    TRY(output_spares_inputs(path, job->paths, job->path_count));
    return output_spares_inputs(path, others, COUNT_OF(others));
}

static Status check_output(const TrainJob *job, const char *path) {
    TRY(spares_inputs(job, path));
    if (!path || output_is_stream(path))
        return TAGLINE_OK; /* to open and close a pipe would end its reader's input */
    output_sweep(path);
    Output output;
    TRY(output_open(&output, (Destination){.path = path}));
    output_close(&output, TAGLINE_STOPPED);
    return TAGLINE_OK;
}

static Status prepare_beside_model(Run *run) {
    const TrainJob *job = run->job;
    run->checkpoint = with_suffix(&run->arena, job->output, ".checkpoint");
    run->partial = with_suffix(&run->arena, job->output, ".partial");
    TRY(arena_status(&run->arena));
    if (spares_inputs(job, run->partial) != TAGLINE_OK)
        run->partial = nullptr; /* as after --init MODEL.partial; the checkpoint still keeps the work */
    TRY(check_output(job, run->checkpoint));
    return check_output(job, run->partial);
}

/* A log is written in place, so one that exists needs no new file in its folder. */
static Status check_log(const Run *run) {
    const TrainJob *job = run->job;
    const char *others[] = {job->output, run->checkpoint, run->partial};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (outputs_collide(job->log, others[i]))
            return fail(TAGLINE_ERROR_USAGE,
                        "--log and --output both need %.400s; choose another name for one", others[i]);
    struct stat log;
    bool is_there =
        job->log && stat(job->log, &log) == 0 && S_ISREG(log.st_mode) && access(job->log, W_OK) == 0;
    return is_there ? spares_inputs(job, job->log) : check_output(job, job->log);
}

bool files_have_checkpoint(const Run *run) {
    return run->checkpoint && access(run->checkpoint, F_OK) == 0;
}

Status files_prepare(Run *run) {
    const TrainJob *job = run->job;
    if (job->resume && !job->output)
        return fail(TAGLINE_ERROR_USAGE, "--resume finds its checkpoint by the model's name; give --output");
    TRY(check_output(job, job->output));
    if (job->output && !output_is_stream(job->output))
        TRY(prepare_beside_model(run));
    TRY(check_log(run));
    if (!job->resume && files_have_checkpoint(run))
        return fail_at(run->checkpoint, 0,
                       "an unfinished run left this checkpoint; add --resume to go on from it, or delete it "
                       "to start again");
    return TAGLINE_OK;
}

Status files_open_log(Run *run) {
    const char *path = run->job->log;
    if (path && !(run->log = fopen(path, run->model->epoch_count || output_is_stream(path) ? "ae" : "we")))
        return fail_io(path, "write", errno);
    return TAGLINE_OK;
}

Status files_log_epoch(const Run *run, const tagline_epoch *epoch) {
    if (!run->log)
        return TAGLINE_OK;
    const struct {
        const char *key;
        double value;
        int decimals;
    } figures[] = {{"epoch", epoch->number, 0},
                   {"loss", epoch->loss, 6},
                   {"perplexity", epoch->perplexity, 2},
                   {"dev_score", epoch->dev_score, 4},
                   {"tokens_per_s", epoch->tokens_per_s, 1},
                   {"seconds", epoch->seconds, 3}};
    Buffer line = {};
    buffer_add_char(&line, '{');
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        print_json_key(&line, figures[i].key);
        print_fixed(&line, figures[i].value, figures[i].decimals);
    }
    buffer_add_string(&line, "}\n");
    Status status = buffer_status(&line);
    if (status == TAGLINE_OK &&
        (fwrite(line.data, 1, line.size, run->log) != line.size || fflush(run->log) != 0))
        status = fail_io(run->job->log, "write", errno);
    buffer_free(&line);
    return status;
}

void files_drop_checkpoint(const Run *run) {
    if (run->checkpoint)
        unlink(run->checkpoint);
}

void files_clean_up(const Run *run) {
    files_drop_checkpoint(run);
    if (run->partial && run->job->resume)
        unlink(run->partial);
}
