#include "api/options.h"
#include "pipeline/pipeline.h"

/* The format that --to or the output's name asks for. */
static Format format_asked(const Options *options) {
    if (options->to != FORMAT_BY_NAME || !options->output.path)
        return options->to;
    Format format = format_by_name(slice_of(options->output.path));
    return format == FORMAT_JSON || format == FORMAT_CSV ? FORMAT_BY_NAME : format;
}

tagline_status tagline_tag_files(const tagline_model *model, const char *const *paths, size_t count,
                                 const tagline_options *options) {
    options = options_or_defaults(options);
    TRY(output_spares_inputs(options->output.path, paths, count));
    TRY(output_spares_inputs(options->output.path, &model->path, 1));
    return pipeline_run(&(PipelineJob){
        .model = model,
        .paths = paths,
        .path_count = count,
        .read = options->read,
        .tag = options->tag,
        .to = format_asked(options),
        .min_confidence = options->min_confidence,
        .threads = options->threads,
        .output = options->output,
        .listener = &options->listener,
    });
}
