#include "model/info.h"

#include <math.h>

#include "model/features_json.h"
#include "text/print.h"

static size_t count_weights(const Model *model) {
    size_t count = 0;
    for (int i = 0; i < model->parameters.count; i++)
        count += parameter_size(&model->parameters.items[i]);
    return count;
}

/* 0 for a model that was not loaded from a file. */
static size_t file_size(const Model *model) {
    return model->path ? tensor_file_bytes(model->file).size : 0;
}

static int entries(const Model *model, Table table) {
    return string_table_count(&model->vocabulary.tables[table]);
}

static void add_size_text(Buffer *out, const char *name, DataSize size, const FeatureSet *features) {
    buffer_printf(out, "%-11s %zu %ss, %zu %ss, %zu documents\n", name, size.tokens,
                  feature_set_step_noun(features), size.sentences, feature_set_sequence_noun(features),
                  size.documents);
}

static void add_role_text(Buffer *out, const FeatureSet *features, const char *title, ColumnRole role) {
    int32_t first = feature_set_find_role(features, role);
    int count = feature_set_count_role(features, role);
    for (int i = 0; i < count; i++) {
        buffer_printf(out, i ? "," : "%-11s column ", title);
        print_for_terminal(out, string_table_at(&features->names, first + i));
    }
    buffer_add_string(out, count ? "\n" : "");
}

static void add_features_text(Buffer *out, const FeatureSet *features) {
    buffer_add_string(out, "steps       ");
    feature_set_describe(features, out);
    buffer_add_char(out, '\n');
    add_role_text(out, features, "sequences", COLUMN_SEQUENCE);
    add_role_text(out, features, "tags from", COLUMN_LABEL);
}

void info_add_text(Buffer *out, const Model *model) {
    bool is_plain = model->tags.scheme == SCHEME_PLAIN;
    const Vectors *vectors = &model->vocabulary.vectors;
    buffer_printf(out, "tags        %s%s\nlabels     ", is_plain ? "" : "spans, from ",
                  SCHEME_NAMES[model->tags.scheme]);
    for (int32_t id = 0; id < string_table_count(&model->tags.labels); id++) {
        buffer_add_char(out, ' ');
        print_for_terminal(out, string_table_at(&model->tags.labels, id));
    }
    buffer_add_char(out, '\n');
    if (!feature_set_is_empty(&model->features))
        add_features_text(out, &model->features);
    add_size_text(out, "trained on", model->training, &model->features);
    add_size_text(out, "dev", model->dev, &model->features);
    const tagline_epoch *best = model_best_epoch(model);
    if (best && isfinite(best->dev_score)) {
        buffer_add_string(out, "dev score   ");
        print_fixed(out, best->dev_score, 2);
        buffer_printf(out, " %s, at epoch %d of %zu\n",
                      is_plain || model->features.lacks_words ? "accuracy" : "F1", best->number,
                      model->epoch_count);
    }
    if (model->span_bias > 0)
        buffer_printf(out, "span bias   %d\n", (int)model->span_bias);
    buffer_printf(out, "size        %zu bytes, %zu trained weights\n", file_size(model),
                  count_weights(model));
    buffer_printf(out,
                  "holds       %d words, %d affixes, %d characters, %d tokeniser rules, %d pretrained "
                  "vectors\n\nsettings\n",
                  entries(model, TABLE_WORDS), entries(model, TABLE_AFFIXES), entries(model, TABLE_CHARS),
                  string_table_count(&model->tokeniser.rules), string_table_count(&vectors->words));
    for (const Field *field = SETTING_FIELDS; field < SETTING_FIELDS + SETTING_COUNT; field++) {
        buffer_printf(out, "  --%-17s ", field->about.name);
        field_format(field, &model->network.settings, out);
        buffer_add_char(out, '\n');
    }
}

static void add_count(Buffer *out, const char *key, size_t count) {
    print_json_key(out, key);
    print_integer(out, count);
}

static void add_size_json(Buffer *out, const char *key, DataSize size) {
    print_json_key(out, key);
    buffer_printf(out, "{\"documents\": %zu, \"sentences\": %zu, \"tokens\": %zu}", size.documents,
                  size.sentences, size.tokens);
}

/* Numbers as numbers, and words as strings. */
static void add_settings_json(Buffer *out, const Settings *settings) {
    Buffer text = {};
    buffer_add_char(out, '{');
    for (const Field *field = SETTING_FIELDS; field < SETTING_FIELDS + SETTING_COUNT;
         field++, text.size = 0) {
        print_json_key(out, field->about.name);
        field_format(field, settings, &text);
        bool is_number = text.size && text.data[0] <= '9';
        (is_number ? buffer_add_slice : print_json_string)(out, buffer_slice(&text));
    }
    buffer_add_char(out, '}');
    out->failed |= text.failed;
    buffer_free(&text);
}

static int add_dumped(const char *bytes, size_t size, void *out) {
    buffer_add(out, bytes, size);
    return 0;
}

/* In ASCII, which is safe on a terminal. */
static void add_features_json(Buffer *out, const FeatureSet *features) {
    json_t *object = features_to_json(features);
    print_json_key(out, "features");
    out->failed |= !object || json_dump_callback(object, add_dumped, out, JSON_ENSURE_ASCII) != 0;
    json_decref(object);
}

void info_add_json(Buffer *out, const Model *model) {
    const tagline_epoch *best = model_best_epoch(model);
    buffer_printf(out, "{\"scheme\": \"%s\", \"labels\": [", SCHEME_NAMES[model->tags.scheme]);
    for (int32_t id = 0; id < string_table_count(&model->tags.labels); id++) {
        print_json_comma(out);
        print_json_string(out, string_table_at(&model->tags.labels, id));
    }
    buffer_add_char(out, ']');
    add_features_json(out, &model->features);
    add_size_json(out, "training", model->training);
    add_size_json(out, "dev", model->dev);
    print_json_key(out, "dev_score");
    print_fixed(out, best ? best->dev_score : NAN, 4);
    add_count(out, "best_epoch", best ? (size_t)best->number : 0);
    add_count(out, "epochs", model->epoch_count);
    add_count(out, "span_bias", (size_t)model->span_bias);
    add_count(out, "bytes", file_size(model));
    add_count(out, "weights", count_weights(model));
    for (Table table = 0; table < TABLE_COUNT; table++)
        add_count(out, TABLE_NAMES[table], (size_t)entries(model, table));
    add_count(out, "vectors", (size_t)string_table_count(&model->vocabulary.vectors.words));
    print_json_key(out, "settings");
    add_settings_json(out, &model->network.settings);
    buffer_add_string(out, "}\n");
}
