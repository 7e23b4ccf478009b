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
    const char *others[] = {job->dev, job->vectors, job->init};
    TRY(output_spares_inputs(path, job->paths, job->path_count));
    return output_spares_inputs(path, others, COUNT_OF(others));
}

static Status check_writable(const char *path) {
    Output output;
    TRY(output_open(&output, (Destination){.path = path}));
    output_close(&output, TAGLINE_STOPPED);
    return TAGLINE_OK;
}

bool files_have_checkpoint(const Run *run) {
    return run->checkpoint && access(run->checkpoint, F_OK) == 0;
}

Status files_prepare(Run *run) {
    const TrainJob *job = run->job;
    TRY(spares_inputs(job, job->output));
    TRY(spares_inputs(job, job->log));
    if (!job->output)
        return job->resume ? fail(TAGLINE_ERROR_USAGE,
                                  "--resume finds its checkpoint by the model's name; give --output")
                           : TAGLINE_OK;
    if (job->log && strcmp(job->log, job->output) == 0)
        return fail(TAGLINE_ERROR_USAGE, "--log and --output are the same file; choose another name for one");
    TRY(output_spares_inputs(job->log, &job->output, 1));
    struct stat old;
    if (stat(job->output, &old) == 0 && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode))
        return TAGLINE_OK; /* a device or a pipe has nothing beside it */

    TRY(check_writable(job->output));
    run->checkpoint = with_suffix(&run->arena, job->output, ".checkpoint");
    run->partial = with_suffix(&run->arena, job->output, ".partial");
    TRY(arena_status(&run->arena));
    TRY(spares_inputs(job, run->checkpoint));
    TRY(check_writable(run->checkpoint));
    if (spares_inputs(job, run->partial) != TAGLINE_OK)
        run->partial = NULL; /* as after --init MODEL.partial; the checkpoint still keeps the work */
    if (!job->resume && files_have_checkpoint(run))
        return fail_at(run->checkpoint, 0,
                       "an unfinished run left this checkpoint; add --resume to go on from it, or delete it "
                       "to start again");
    return TAGLINE_OK;
}

Status files_open_log(Run *run) {
    const char *path = run->job->log;
    if (path && !(run->log = fopen(path, run->model->epoch_count ? "ae" : "we")))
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
    Buffer line = {0};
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

void files_clean_up(const Run *run) {
    if (run->checkpoint)
        unlink(run->checkpoint);
    if (run->partial && run->job->resume)
        unlink(run->partial);
}
