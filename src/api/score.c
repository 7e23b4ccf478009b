/* The commands `eval` and `score`, which differ only in where the predictions come from. */
#include <math.h>
#include <stdlib.h>

#include "api/options.h"
#include "model/model.h"
#include "pipeline/evaluate.h"
#include "report/page.h"
#include "report/summary.h"

typedef struct {
    const Model *model; /* Null if the file holds the predictions */
    const char *path;
    const Options *options;
    Scores scores;
    Mistakes mistakes;
    Buffer text;
} Job;

static Status score_file(Job *job, Mistakes *mistakes) {
    const Options *options = job->options;
    ScoreOptions how = options->score;
    how.sequence = options->read.sequence;
    Predictions predictions;
    Status status =
        predictions_read(job->path, options->read.encoding, &how, mistakes != nullptr, &predictions);
    if (status == TAGLINE_OK)
        status = predictions_score(&predictions, &how, options->read.tag_kind, &options->listener,
                                   &job->scores, mistakes);
    predictions_free(&predictions);
    return status;
}

static Status score_model(Job *job, Mistakes *mistakes) {
    const Options *options = job->options;
    EvaluateOptions how = {options->read, options->tag, &options->listener, options->threads,
                           options->score.is_strict};
    return evaluate(job->model, job->path, &how, &job->scores, mistakes);
}

static Status write_page(Job *job, Output *output) {
    Page page = {.scores = &job->scores, .mistakes = &job->mistakes, .data_path = job->path};
    if (job->model) {
        page.model_path = job->model->path;
        page.epochs = job->model->epochs;
        page.epoch_count = job->model->epoch_count;
    }
    TRY(page_print(&page, &job->text));
    return output_drain(output, &job->text);
}

static void warn_of_segments(const Job *job) {
    const Scores *scores = &job->scores;
    const Listener *listener = &job->options->listener;
    bool is_given = job->options->score.background && !slice_is(scores->background, "none");
    if (is_given && !scores->has_segments)
        listener_warn(listener, "%s: segments are not measured here, so --background has no effect",
                      job->path);
    else if (is_given && string_table_find(&scores->labels, scores->background) == NOT_FOUND)
        listener_warn(listener, "%s: no label is '%.*s', so --background has no effect", job->path,
                      SHOWN(scores->background));
    if (isnan(segment_tally_edit(&scores->segments)))
        listener_warn(listener,
                      "%s: a sequence has more than %d segments, too many for an edit score; divide it",
                      job->path, MOST_EDITED_SEGMENTS);
}

static Status measure(Job *job, Mistakes *mistakes) {
    const char *background = job->options->score.background;
    job->scores.background = slice_of(background ? background : "background");
    TRY(job->model ? score_model(job, mistakes) : score_file(job, mistakes));
    warn_of_segments(job);
    return TAGLINE_OK;
}

/* The page is opened first, so that a path that cannot be written is reported before the work. */
static Status measure_with_page(Job *job) {
    Output output;
    TRY(output_open(&output, (Destination){.path = job->options->html}));
    Status status = measure(job, &job->mistakes);
    return output_close(&output, status == TAGLINE_OK ? write_page(job, &output) : status);
}

static SummaryStyle style_of(const Job *job) {
    if (job->options->json)
        return SUMMARY_JSON;
    if (job->options->latex)
        return SUMMARY_LATEX;
    return job->model || !job->scores.has_spans ? SUMMARY_TABLE : SUMMARY_CONLLEVAL;
}

static Status measure_and_print(Job *job, Output *output) {
    TRY(job->options->html ? measure_with_page(job) : measure(job, nullptr));
    TRY(summary_print(&job->scores, style_of(job), &job->text));
    return output_drain(output, &job->text);
}

static Status check_options(const Job *job) {
    const Options *options = job->options;
    if (options->json && options->latex)
        return fail(TAGLINE_ERROR_USAGE, "--json and --latex are two ways to print; choose one");
    if (options->html && strcmp(options->html, "-") == 0)
        return fail(TAGLINE_ERROR_USAGE, "standard output takes the scores; give --html a file's name");
    if (outputs_collide(options->html, options->output.path))
        return fail(TAGLINE_ERROR_USAGE, "--html and -o name the same file; choose another name for one");
    const char *inputs[] = {job->path, job->model ? job->model->path : nullptr, options->read.label_names};
    TRY(output_spares_inputs(options->html, inputs, COUNT_OF(inputs)));
    return output_spares_inputs(options->output.path, inputs, COUNT_OF(inputs));
}

static void job_free(Job *job) {
    scores_free(&job->scores);
    mistakes_free(&job->mistakes);
    buffer_free(&job->text);
}

static Status run(const Model *model, const char *path, const Options *options) {
    Job job = {.model = model, .path = path, .options = options_or_defaults(options)};
    Output output;
    TRY(check_options(&job));
    TRY(output_open(&output, job.options->output));
    Status status = output_close(&output, measure_and_print(&job, &output));
    job_free(&job);
    return status;
}

tagline_status tagline_eval(const tagline_model *model, const char *path, const tagline_options *options) {
    return run(model, path, options);
}

tagline_status tagline_score(const char *path, const tagline_options *options) {
    return run(nullptr, path, options);
}

/* The figures themselves */

typedef struct {
    tagline_scores scores; /* first, so that a pointer to it is a pointer to the whole */
    Arena arena;
} OwnedScores;

static tagline_label_score label_score(const char *label, Tally tally) {
    return (tagline_label_score){
        label,       tally_precision(tally), tally_recall(tally), tally_f1(tally), tally.gold,
        tally.found, tally.correct};
}

static Status copy_scores(const Scores *from, OwnedScores *to) {
    size_t count = (size_t)string_table_count(&from->labels);
    const LabelScore *rows = scores_by_label(from, BY_NAME, &to->arena);
    tagline_label_score *labels = ARENA_ARRAY(&to->arena, tagline_label_score, count);
    if (!rows || !labels)
        return fail_memory();
    for (size_t i = 0; i < count; i++)
        labels[i] = label_score(arena_copy(&to->arena, rows[i].label).data, rows[i].tally);
    to->scores = (tagline_scores){.tokens = from->tokens,
                                  .accuracy = percent(from->correct_tokens, from->tokens),
                                  .has_spans = from->has_spans,
                                  .overall = label_score("", from->all),
                                  .labels = labels,
                                  .label_count = count,
                                  .has_segments = from->has_segments,
                                  .edit = segment_tally_edit(&from->segments),
                                  .f1_at_10 = tally_f1(scores_at_overlap(from, 0)),
                                  .f1_at_25 = tally_f1(scores_at_overlap(from, 1)),
                                  .f1_at_50 = tally_f1(scores_at_overlap(from, 2))};
    return arena_status(&to->arena);
}

tagline_status tagline_evaluate(const tagline_model *model, const char *path, const tagline_options *options,
                                tagline_scores **scores) {
    *scores = nullptr;
    OwnedScores *owned = calloc(1, sizeof *owned);
    if (!owned)
        return fail_memory();
    Job job = {.model = model, .path = path, .options = options_or_defaults(options)};
    Status status = job.options->html ? check_options(&job) : TAGLINE_OK;
    if (status == TAGLINE_OK)
        status = job.options->html ? measure_with_page(&job) : measure(&job, nullptr);
    if (status == TAGLINE_OK)
        status = copy_scores(&job.scores, owned);
    job_free(&job);
    if (status == TAGLINE_OK)
        *scores = &owned->scores;
    else
        tagline_scores_free(&owned->scores);
    return status;
}

void tagline_scores_free(tagline_scores *scores) {
    if (scores)
        arena_free(&((OwnedScores *)scores)->arena);
    free(scores);
}
