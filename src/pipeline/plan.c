#include "pipeline/plan.h"

Format usual_format(Format from) {
    if (from == FORMAT_COLUMNS || from == FORMAT_CSV || from == FORMAT_TOKENS)
        return FORMAT_COLUMNS;
    return from == FORMAT_CONLLU ? FORMAT_CONLLU : FORMAT_JSONL;
}

static WriteDocument *choose_writer(const PipelineJob *job, Format from, Format to) {
    if (to == FORMAT_COLUMNS || to == FORMAT_CSV)
        return from == to ? write_columns_back : write_columns;
    if (to == FORMAT_CONLLU)
        return from == to ? write_conllu_back : write_conllu;
    if (to == FORMAT_REDACTED)
        return write_redacted;
    bool is_shown = job->output.is_terminal && job->to == FORMAT_BY_NAME && !job->tag.n_best;
    return is_shown && (from == FORMAT_TEXT || from == FORMAT_LINES) ? write_highlighted : write_jsonl;
}

static Status check_output(const PipelineJob *job, Format from, Format to) {
    if (to == FORMAT_CSV && from != FORMAT_CSV)
        return fail(TAGLINE_ERROR_USAGE,
                    "only CSV is written back as CSV; name the output .tsv or .jsonl, or give --to");
    if (job->model->features.lacks_words && (to == FORMAT_REDACTED || (to == FORMAT_CONLLU && from != to)))
        return fail_at(job->model->path, 0,
                       "this model reads no words, so there are none to write; give --to columns or jsonl");
    if (job->tag.n_best > 1 && (to == FORMAT_CONLLU || to == FORMAT_REDACTED))
        return fail(TAGLINE_ERROR_USAGE, "%s has room for one answer only; with --n-best, use --to jsonl",
                    to == FORMAT_CONLLU ? "CoNLL-U" : "redacted text");
    if (to == FORMAT_REDACTED && job->model->tags.scheme == SCHEME_PLAIN)
        return fail_at(
            job->model->path, 0,
            "this model gives every word a tag and finds no spans, so it cannot redact; use a model "
            "of entities");
    return TAGLINE_OK;
}

Status plan_output(const PipelineJob *job, const Writer *writer, Format from, Plan *plan) {
    Format to = job->to == FORMAT_BY_NAME ? usual_format(from) : job->to;
    TRY(check_output(job, from, to));
    WriteDocument *write = choose_writer(job, from, to);
    bool is_table = to == FORMAT_COLUMNS || to == FORMAT_CONLLU || to == FORMAT_CSV;
    *plan = (Plan){
        .write = write,
        .writer = *writer,
        .needs_confidences = write == write_jsonl || job->min_confidence > 0,
        .keeps_bom = !job->output.is_terminal && (to == FORMAT_REDACTED || (is_table && from == to)),
        .is_table = is_table && from == to,
        .needs_cleaning = job->output.is_terminal && (is_table || to == FORMAT_REDACTED),
    };
    plan->writer.is_csv = to == FORMAT_CSV;
    const char *fields = from == FORMAT_CONLLU && job->read.label ? job->read.label : job->model->label_field;
    return to == FORMAT_CONLLU ? writer_choose_fields(&plan->writer, fields) : TAGLINE_OK;
}
