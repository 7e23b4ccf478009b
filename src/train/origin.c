#include "train/origin.h"

#include "train/statistics.h"

Status origin_check_choices(const Model *origin, const SettingChoices *choices) {
    const Settings *old = &origin->network.settings;
    Settings chosen = settings_overlay(old, choices);
    for (const Field *field = SETTING_FIELDS; field < SETTING_FIELDS + SETTING_COUNT; field++)
        if (settings_is_shape(field) && !field_equal(field, old, &chosen))
            return fail_at(origin->path, 0, "--init keeps this model's shape; leave out --%s",
                           field->about.name);
    return TAGLINE_OK;
}

ReadOptions origin_read_options(const Model *origin, ReadOptions given) {
    Scheme scheme = origin->tags.scheme;
    given.label_field = origin->label_field;
    given.known = &origin->features;
    if (given.tag_kind == TAGS_BY_DATA && (scheme == SCHEME_PLAIN || scheme == SCHEME_BARE))
        given.tag_kind = scheme == SCHEME_PLAIN ? TAGS_PLAIN : TAGS_SPANS;
    return given;
}

static bool look_like_spans(const StringTable *tags) {
    int32_t count = string_table_count(tags), alike = 0;
    for (int32_t id = 0; id < count; id++)
        alike += tag_looks_like_span(string_table_at(tags, id));
    return count > 1 && alike == count;
}

Status origin_check_corpus(const Model *origin, const Corpus *corpus, const ReadOptions *given) {
    bool was_plain = origin->tags.scheme == SCHEME_PLAIN, is_plain = corpus->scheme == SCHEME_PLAIN;
    if (was_plain && given->tag_kind == TAGS_BY_DATA && !look_like_spans(&origin->tags.labels))
        is_plain = !look_like_spans(&corpus->labels.strings);
    if (was_plain == is_plain)
        return TAGLINE_OK;
    return fail_at(origin->path, 0,
                   "this model %s; choose another column with --label, give --tags %s, or leave out --init",
                   was_plain ? "gives plain tags, but the new data marks spans"
                             : "finds spans, but the new data has plain tags",
                   was_plain ? "plain" : "spans");
}

Settings origin_settings(const Model *origin) {
    Settings settings = origin->network.settings;
    const Settings *preset = settings_of_preset(settings.preset);
    settings.epochs = preset->epochs;
    settings.batch = preset->batch;
    settings.min_count = preset->min_count;
    return settings;
}

static Status copy_strings(const StringTable *from, StringTable *to) {
    for (int32_t id = 0; id < string_table_count(from); id++)
        TRY(string_table_add(to, string_table_at(from, id), &(int32_t){}));
    return TAGLINE_OK;
}

Status origin_hand_over(Model *origin, Model *model) {
    model->file = origin->file;
    origin->file = nullptr;
    model->tokeniser = origin->tokeniser; /* these only borrow from the file */
    model->vocabulary.vectors = origin->vocabulary.vectors;
    model->label_field = origin->label_field;
    model->tags.scheme = origin->tags.scheme;
    for (Table table = 0; table < TABLE_COUNT; table++)
        TRY(copy_strings(&origin->vocabulary.tables[table], &model->vocabulary.tables[table]));
    return copy_strings(&origin->tags.labels, &model->tags.labels);
}

/* Into the top left corner. With `edge_last`, the last row and column go to the last again. */
static void copy_weights(Matrix from, Matrix to, bool edge_last) {
    for (int row = 0; row < MIN(from.rows, to.rows); row++)
        for (int column = 0; column < MIN(from.columns, to.columns); column++) {
            int to_row = edge_last && row == from.rows - 1 ? to.rows - 1 : row;
            int to_column = edge_last && column == from.columns - 1 ? to.columns - 1 : column;
            matrix_row(to, to_row)[to_column] = matrix_row(from, row)[column];
        }
}

void origin_copy_weights(const Model *origin, Model *model) {
    for (const Parameter *p = model->parameters.items; p < model->parameters.items + model->parameters.count;
         p++) {
        const Parameter *old = parameters_find(&origin->parameters, p->name);
        if (old)
            copy_weights(old->value, p->value, p == model->network.crf.transitions);
    }
    /* A number that starts to vary has weights that were never trained. At zero they spoil nothing. */
    for (int slot = 0; slot < model->features.number_count; slot++)
        if (statistics_ignore(origin, slot)) {
            Matrix weights = model->network.embedder.features.numbers.weight->value;
            memset(matrix_row(weights, slot), 0, (size_t)weights.columns * sizeof(float));
        }
}
