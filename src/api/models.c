#include "api/options.h"
#include "model/info.h"
#include "train/run.h"

tagline_status tagline_train(const char *const *paths, size_t count, const tagline_options *options,
                             tagline_model **model) {
    options = options_or_defaults(options);
    TrainJob job = {.paths = paths,
                    .path_count = count,
                    .dev = options->dev,
                    .unlabelled = options->unlabelled,
                    .vectors = options->vectors,
                    .init = options->init,
                    .log = options->log,
                    .output = options->output.path,
                    .resume = options->resume,
                    .read = options->read,
                    .settings = options->settings,
                    .threads = options->threads,
                    .listener = options->listener};
    return train(&job, model);
}

tagline_status tagline_model_load(const char *path, tagline_model **model) {
    return model_load(path, model);
}

tagline_status tagline_model_save(const tagline_model *model, const char *path) {
    return model_save(model, path);
}

tagline_status tagline_model_to_bytes(const tagline_model *model, tagline_writer writer, void *context) {
    Output output;
    TRY(output_open(&output, (Destination){.write = writer, .context = context}));
    return output_close(&output, model_write(model, &output));
}

tagline_status tagline_model_from_bytes(const char *bytes, size_t size, tagline_model **model) {
    TensorFile *file;
    *model = nullptr;
    TRY(tensor_file_open_bytes("<bytes>", (Slice){bytes, size}, "model", &file));
    return model_open(file, model);
}

void tagline_model_free(tagline_model *model) {
    model_free(model);
}

tagline_traits tagline_model_traits(const tagline_model *model) {
    const FeatureSet *set = &model->features;
    bool gives_segments = tagset_has_segments(&model->tags, set);
    return (tagline_traits){.number_count = (size_t)set->number_count,
                            .takes_words = !set->lacks_words,
                            .takes_symbols = set->has_symbols,
                            .knows_names = set->naming == NAMED_BY_HEADER || set->naming == NAMED_BY_KEY,
                            .gives_spans = !gives_segments && model->tags.scheme != SCHEME_PLAIN,
                            .gives_segments = gives_segments};
}

tagline_status tagline_info(const tagline_model *model, const tagline_options *options) {
    options = options_or_defaults(options);
    TRY(output_spares_inputs(options->output.path, &model->path, 1));
    Buffer out = {};
    (options->json ? info_add_json : info_add_text)(&out, model);
    Status status = output_save(options->output, &out);
    buffer_free(&out);
    return status;
}
