#include "train/origin.h"

Status origin_check_choices(const Model *origin, const SettingChoices *choices) {
    const Settings *old = &origin->network.settings;
    Settings chosen = settings_overlay(old, choices);
    for (const Field *field = SETTING_FIELDS; field < SETTING_FIELDS + SETTING_COUNT; field++)
        if (settings_is_shape(field) && !field_equal(field, old, &chosen))
            return fail_at(origin->path, 0, "--init keeps this model's shape; leave out --%s",
                           field->about.name);
    return TAGLINE_OK;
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
        TRY(string_table_add(to, string_table_at(from, id), &(int32_t){0}));
    return TAGLINE_OK;
}

Status origin_hand_over(Model *origin, Model *model) {
    model->file = origin->file;
    origin->file = NULL;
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
}
