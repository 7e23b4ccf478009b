#include "report/check.h"
#include "api/options.h"

static Status fail_at_first_error(const Audit *audit) {
    const FileAudit *file = audit->files;
    while (!file->error_count)
        file++;
    const Finding *finding = BUFFER_ITEMS(&file->findings, const Finding);
    while (!finding->is_error)
        finding++;
    return fail_at(file->path, finding->line, "%s%s", finding->message,
                   audit->error_count > 1 ? " (the report lists the other errors)" : "");
}

static Status write_report(const Audit *audit, bool as_json, Output *output) {
    Buffer text = {};
    Status status = as_json ? check_print_json(audit, &text) : check_print(audit, &text);
    if (status == TAGLINE_OK)
        status = output_drain(output, &text);
    buffer_free(&text);
    return status;
}

/* Errors in the data fail the call, but only once the whole report is written. */
tagline_status tagline_check(const char *const *paths, size_t count, const tagline_options *options) {
    options = options_or_defaults(options);
    if (count == 0)
        return fail(TAGLINE_ERROR_USAGE, "there is no file to check");
    TRY(output_spares_inputs(options->output.path, paths, count));
    TRY(output_spares_inputs(options->output.path, &options->read.label_names, 1));
    Output output;
    TRY(output_open(&output, options->output));
    Audit audit;
    Status status = audit_files(paths, count, &options->read, &options->listener, &audit);
    status =
        output_close(&output, status == TAGLINE_OK ? write_report(&audit, options->json, &output) : status);
    if (status == TAGLINE_OK && audit.error_count)
        status = fail_at_first_error(&audit);
    audit_free(&audit);
    return status;
}
