/* The model file. docs/model-file.md describes it. */
#include "model/model.h"

#include <math.h>
#include <stdlib.h>

#include "base/unicode.h"
#include "model/features_json.h"
#include "model/history.h"

const tagline_epoch *model_best_epoch(const Model *model) {
    for (size_t i = model->epoch_count; i-- > 0;)
        if (model->epochs[i].is_best)
            return &model->epochs[i];
    return nullptr;
}

static json_t *size_to_json(DataSize size) {
    return json_pack("{sI sI sI}", "documents", (json_int_t)size.documents, "sentences",
                     (json_int_t)size.sentences, "tokens", (json_int_t)size.tokens);
}

static DataSize size_from_json(const json_t *object) {
    return (DataSize){(size_t)json_integer_value(json_object_get(object, "documents")),
                      (size_t)json_integer_value(json_object_get(object, "sentences")),
                      (size_t)json_integer_value(json_object_get(object, "tokens"))};
}

static void list_tensors(const Model *model, TensorList *list) {
    for (int i = 0; i < model->parameters.count; i++) {
        const Parameter *parameter = &model->parameters.items[i];
        tensor_list_add(list, parameter->name, TENSOR_F32, parameter->value.rows, parameter->value.columns,
                        parameter->value.data);
    }
    tensor_list_add_strings(list, "labels", &model->tags.labels);
    tensor_list_add_strings(list, "tokeniser", &model->tokeniser.rules);
    for (Table table = 0; table < TABLE_COUNT; table++)
        tensor_list_add_strings(list, TABLE_NAMES[table], &model->vocabulary.tables[table]);
    const Vectors *vectors = &model->vocabulary.vectors;
    int64_t count = string_table_count(&vectors->words);
    tensor_list_add_strings(list, "vectors", &vectors->words);
    tensor_list_add(list, "vectors.values", TENSOR_I8, count, vectors->width, vectors->values.data);
    tensor_list_add(list, "vectors.scales", TENSOR_F32, count, 1, vectors->scales.data);
    if (model->features.number_count)
        tensor_list_add(list, "numbers.statistics", TENSOR_F32, 2, model->features.number_count,
                        model->vocabulary.statistics.data);
}

Status model_write(const Model *model, Output *output) {
    json_t *about = json_pack(
        "{so ss ss? sf sf so so so}", "settings", settings_to_json(&model->network.settings), "scheme",
        SCHEME_NAMES[model->tags.scheme], "label_field", model->label_field, "sharpness",
        (double)model->sharpness, "span_bias", (double)model->span_bias, "training",
        size_to_json(model->training), "dev", size_to_json(model->dev), "epochs", history_to_json(model));
    if (about && !feature_set_is_empty(&model->features) &&
        json_object_set_new(about, "features", features_to_json(&model->features)) != 0) {
        json_decref(about);
        about = nullptr;
    }
    TensorList list = {};
    list_tensors(model, &list);
    Status status = about ? tensor_file_write(output, "model", about, &list) : fail_memory();
    buffer_free(&list);
    json_decref(about);
    return status;
}

Status model_save(const Model *model, const char *path) {
    Output output;
    TRY(output_open(&output, (Destination){.path = path}));
    return output_close(&output, model_write(model, &output));
}

static Status fail_damaged(const Model *model, const char *part) {
    return fail_model(model->path, "the model is damaged: its %s not valid; copy or train it again", part);
}

static Status read_tags(Model *model) {
    TagSet *tags = &model->tags;
    const char *name = json_string_value(json_object_get(tensor_file_about(model->file), "scheme"));
    while (name && SCHEME_NAMES[tags->scheme] && strcmp(name, SCHEME_NAMES[tags->scheme]) != 0)
        tags->scheme++;
    if (!name || !SCHEME_NAMES[tags->scheme])
        return fail_damaged(model, "tag scheme is");
    TRY(tensor_file_get_strings(model->file, "labels", &tags->labels));
    int32_t count = string_table_count(&tags->labels);
    bool is_valid = count <= MOST_TAGS && tagset_size(tags) > 0 && tagset_size(tags) <= MOST_TAGS;
    for (int32_t id = 0; is_valid && id < count; id++) {
        Slice label = string_table_at(&tags->labels, id);
        is_valid = unicode_valid_size(label) == label.size;
    }
    return is_valid ? TAGLINE_OK : fail_damaged(model, "labels are");
}

static Status read_vocabulary(Model *model) {
    for (Table table = 0; table < TABLE_COUNT; table++)
        TRY(tensor_file_get_strings(model->file, TABLE_NAMES[table], &model->vocabulary.tables[table]));
    Vectors *vectors = &model->vocabulary.vectors;
    Tensor values, scales;
    TRY(tensor_file_get_strings(model->file, "vectors", &vectors->words));
    int64_t count = string_table_count(&vectors->words);
    TRY(tensor_file_get(model->file, "vectors.values", TENSOR_I8, count, ANY_SIZE, &values));
    TRY(tensor_file_get(model->file, "vectors.scales", TENSOR_F32, count, 1, &scales));
    if (values.columns > MOST_VECTOR_WIDTH || (count && !values.columns))
        return fail_damaged(model, "word vectors are");
    vectors->width = (int)values.columns;
    vectors->values = buffer_borrow((Slice){values.data, (size_t)(count * values.columns)});
    vectors->scales = buffer_borrow((Slice){scales.data, (size_t)count * sizeof(float)});
    return TAGLINE_OK;
}

static Status read_features(Model *model) {
    bool is_valid;
    TRY(features_from_json(json_object_get(tensor_file_about(model->file), "features"), &model->features,
                           &is_valid));
    return is_valid ? TAGLINE_OK : fail_damaged(model, "features are");
}

static Status read_statistics(Model *model) {
    size_t count = (size_t)model->features.number_count;
    Tensor tensor;
    TRY(tensor_file_get(model->file, "numbers.statistics", TENSOR_F32, 2, (int64_t)count, &tensor));
    model->vocabulary.statistics = buffer_borrow((Slice){tensor.data, 2 * count * sizeof(float)});
    for (size_t i = 0; i < 2 * count; i++)
        if (!isfinite(((const float *)tensor.data)[i]))
            return fail_damaged(model, "statistics are");
    return TAGLINE_OK;
}

static Status read_network(Model *model) {
    Settings settings;
    if (settings_from_json(json_object_get(tensor_file_about(model->file), "settings"), &settings) !=
        TAGLINE_OK)
        return fail_damaged(model, "settings are");
    TRY(network_define(&model->network, &model->parameters, &settings, &model->vocabulary, &model->features,
                       &model->tags, &model->arena));
    for (int i = 0; i < model->parameters.count; i++) {
        Parameter *parameter = &model->parameters.items[i];
        Tensor tensor;
        TRY(tensor_file_get(model->file, parameter->name, TENSOR_F32, parameter->value.rows,
                            parameter->value.columns, &tensor));
        parameter->value.data = (float *)tensor.data;
    }
    return parameters_are_finite(&model->parameters) ? TAGLINE_OK : fail_damaged(model, "weights are");
}

bool model_read_span_bias(const json_t *about, Model *model) {
    double bias = json_number_value(json_object_get(about, "span_bias"));
    bool is_valid = bias >= 0 && bias <= MOST_SPAN_BIAS;
    model->span_bias = is_valid ? (float)bias : 0;
    return is_valid;
}

static Status read_model(Model *model) {
    const json_t *about = tensor_file_about(model->file);
    TRY(read_tags(model));
    TRY(read_features(model));
    TRY(tensor_file_get_strings(model->file, "tokeniser", &model->tokeniser.rules));
    TRY(read_vocabulary(model));
    if (model->features.number_count)
        TRY(read_statistics(model));
    TRY(read_network(model));
    model->label_field = json_string_value(json_object_get(about, "label_field"));
    model->training = size_from_json(json_object_get(about, "training"));
    model->dev = size_from_json(json_object_get(about, "dev"));
    double sharpness = json_number_value(json_object_get(about, "sharpness"));
    if (!(sharpness > 0 && sharpness <= 1))
        return fail_damaged(model, "sharpness is");
    model->sharpness = (float)sharpness;
    if (!model_read_span_bias(about, model))
        return fail_damaged(model, "span bias is");
    const json_t *epochs = json_object_get(about, "epochs");
    if (!(model->epochs = ARENA_ARRAY(&model->arena, tagline_epoch, json_array_size(epochs))))
        return fail_memory();
    return history_from_json(epochs, model) ? TAGLINE_OK : fail_damaged(model, "learning curve is");
}

Status model_open(TensorFile *file, Model **model) {
    if (!(*model = calloc(1, sizeof **model))) {
        tensor_file_close(file);
        return fail_memory();
    }
    (*model)->file = file;
    (*model)->path = tensor_file_path(file);
    Status status = read_model(*model);
    if (status != TAGLINE_OK) {
        model_free(*model);
        *model = nullptr;
    }
    return status;
}

Status model_load(const char *path, Model **model) {
    TensorFile *file;
    *model = nullptr;
    TRY(tensor_file_open(path, "model", &file));
    return model_open(file, model);
}

void model_free(Model *model) {
    if (!model)
        return;
    string_table_free(&model->tags.labels);
    feature_set_free(&model->features);
    tokeniser_free(&model->tokeniser);
    vocabulary_free(&model->vocabulary);
    arena_free(&model->arena);
    tensor_file_close(model->file);
    free(model);
}
