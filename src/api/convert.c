#include "pipeline/convert.h"
#include "api/options.h"
#include "base/number.h"

static Status parse_fold(const Options *options, Fold *fold) {
    *fold = (Fold){.is_inverted = options->other_folds};
    if (!options->fold)
        return fold->is_inverted ? fail(TAGLINE_ERROR_USAGE, "--other-folds needs --fold K/N") : TAGLINE_OK;
    Slice count = slice_of(options->fold), number = slice_cut(&count, '/');
    if (!number_parse_whole(number, &fold->index) || !number_parse_whole(count, &fold->count) ||
        fold->count < 2 || fold->index < 1 || fold->index > fold->count)
        return fail(TAGLINE_ERROR_USAGE,
                    "--fold takes K/N, such as 1/5, with N at least 2 and K from 1 to N, and not '%.60s'",
                    options->fold);
    fold->index--;
    return TAGLINE_OK;
}

tagline_status tagline_convert(const char *path, const tagline_options *options) {
    options = options_or_defaults(options);
    ConvertJob job = {
        .path = path,
        .read = options->read,
        .scheme = options->scheme,
        .output = options->output,
        .listener = &options->listener,
    };
    TRY(options_format_asked(options, &job.to));
    if (job.to == FORMAT_REDACTED || job.to == FORMAT_CSV)
        return fail(TAGLINE_ERROR_USAGE, "only `tag` writes %s; give --to columns, conllu or jsonl",
                    job.to == FORMAT_CSV ? "CSV" : "redacted text");
    TRY(parse_fold(options, &job.fold));
    TRY(output_spares_inputs(options->output.path, (const char *[]){path, options->read.label_names}, 2));
    return convert_run(&job);
}
