#include "api/options.h"
#include "pipeline/pipeline.h"

tagline_status tagline_tag_files(const tagline_model *model, const char *const *paths, size_t count,
                                 const tagline_options *options) {
    options = options_or_defaults(options);
    Format to;
    TRY(options_format_asked(options, &to));
    TRY(output_spares_inputs(options->output.path, paths, count));
    TRY(output_spares_inputs(options->output.path, (const char *[]){model->path, options->read.label_names},
                             2));
    return pipeline_run(&(PipelineJob){
        .model = model,
        .paths = paths,
        .path_count = count,
        .read = options->read,
        .tag = options->tag,
        .to = to,
        .min_confidence = options->min_confidence,
        .threads = options->threads,
        .output = options->output,
        .listener = &options->listener,
    });
}
