#include "text/readers/feature_columns.h"

#include <stdio.h>

#include "base/number.h"

ColumnTitle feature_columns_title(const FeatureColumns *features, int column) {
    ColumnTitle title;
    if (features->has_header && column < string_table_count(&features->names))
        snprintf(title.text, sizeof title.text, "%d (%.*s)", column + 1,
                 SHOWN(string_table_at(&features->names, column)));
    else
        snprintf(title.text, sizeof title.text, "%d", column + 1);
    return title;
}

/* Without a header, a column is called by its number. A name that is empty or comes again has that added. */
static Status name_columns(FeatureColumns *features, int width) {
    Buffer name = {};
    Status status = TAGLINE_OK;
    for (int column = 0; column < width && status == TAGLINE_OK; column++) {
        name.size = 0;
        buffer_add_slice(&name, cells_at(features->header, column));
        while (!name.failed &&
               (!name.size || string_table_find(&features->names, buffer_slice(&name)) != NOT_FOUND))
            buffer_printf(&name, "%s%d", features->has_header ? "#" : "", column + 1);
        status = name.failed ? fail_memory()
                             : string_table_add(&features->names, buffer_slice(&name), &(int32_t){});
    }
    buffer_free(&name);
    return status;
}

/* Finding a model's columns */

static int position_of(const FeatureSet *set, int32_t id) {
    int number = 0;
    number_parse_whole(string_table_at(&set->names, id), &number);
    return number - 1;
}

/* The file must be as wide as the training data, or lack just its tags. */
static int locate_by_position(const FeatureColumns *features, int32_t id) {
    const FeatureSet *set = features->set;
    int width = string_table_count(&features->names), position = position_of(set, id), labels = 0, before = 0;
    if (width == set->width)
        return position;
    for (int32_t other = feature_set_column_count(set);
         other-- > 0 && !column_is_feature(feature_set_column(set, other));)
        if (feature_set_column(set, other).role == COLUMN_LABEL) {
            labels++;
            before += position_of(set, other) < position;
        }
    bool is_there = width == set->width - labels && feature_set_column(set, id).role != COLUMN_LABEL;
    return is_there ? position - before : NO_COLUMN;
}

int feature_columns_locate(const FeatureColumns *features, int32_t id) {
    const FeatureSet *set = features->set;
    if (set->naming == NAMED_BY_POSITION) {
        int column = locate_by_position(features, id);
        return column >= 0 && column < string_table_count(&features->names) ? column : NO_COLUMN;
    }
    Slice name = string_table_at(&set->names, id);
    int column = features->has_header ? string_table_find(&features->names, name) : NOT_FOUND;
    if (column != NOT_FOUND)
        return column;
    /* Another case will do, unless that is another of the model's columns. */
    column = column_by_name(features->header, name);
    bool is_taken = string_table_find(&set->names, cells_at(features->header, column)) != NOT_FOUND;
    return is_taken ? NO_COLUMN : column;
}

static Status fail_absent(const FeatureColumns *features, const Reader *reader, int32_t id) {
    const FeatureSet *set = features->set;
    int width = string_table_count(&features->names);
    char found[160];
    if (set->naming == NAMED_BY_POSITION)
        snprintf(found, sizeof found, "these rows have %d column%s where those of training had %d", width,
                 width == 1 ? "" : "s", set->width);
    else if (features->has_header)
        snprintf(found, sizeof found, "there is no column '%.*s'", SHOWN(string_table_at(&set->names, id)));
    else
        snprintf(found, sizeof found, "no header row names such columns");
    return reader_fail_features(reader, 0, found,
                                features->has_header ? "add what is missing, or choose others with --features"
                                                     : "give a table like the training data, and not running "
                                                       "text, or choose its columns with --features");
}

static int feature_count(const FeatureSet *set) {
    return set->number_count + feature_set_count_role(set, COLUMN_SYMBOL);
}

static Status recall_choices(FeatureColumns *features, const Reader *reader) {
    const FeatureSet *set = features->set;
    if (set->naming == NAMED_BY_NOTHING)
        return reader_fail_features(reader, 0, "the training data gave them no names",
                                    "give a table, and choose its columns with --features");
    for (int32_t id = 0, count = feature_count(set); id < count; id++) {
        int at = feature_columns_locate(features, id);
        if (at == NO_COLUMN)
            return fail_absent(features, reader, id);
        BUFFER_PUSH(&features->choices, Choice, {.at = at});
    }
    return buffer_status(&features->choices);
}

/* Whether --features chose the model's own columns, in whatever order. */
static bool chose_own_columns(const FeatureColumns *features) {
    const FeatureSet *set = features->set;
    for (size_t i = 0; i < BUFFER_COUNT(&features->choices, Choice); i++) {
        int at = BUFFER_ITEMS(&features->choices, const Choice)[i].at;
        int32_t id = string_table_find(&set->names, string_table_at(&features->names, at));
        if (id == NOT_FOUND || !column_is_feature(feature_set_column(set, id)))
            return false;
    }
    return features->has_header && set->naming != NAMED_BY_POSITION;
}

/* Other columns stand for the model's in turn. */
static Status match_choices(FeatureColumns *features, const Reader *reader) {
    size_t count = BUFFER_COUNT(&features->choices, Choice);
    if (count != (size_t)feature_count(features->set)) {
        char found[64];
        snprintf(found, sizeof found, "--features chooses %zu column%s", count, count == 1 ? "" : "s");
        return reader_fail_features(reader, 0, found, "choose as many as in training");
    }
    if (!chose_own_columns(features))
        return TAGLINE_OK;
    features->choices.size = 0;
    return recall_choices(features, reader);
}

Status feature_columns_choose(FeatureColumns *features, const Reader *reader, const Cells *header,
                              int width) {
    const FeatureSet *set = features->set = reader_features(reader);
    const char *list = reader->job.options->features;
    bool is_learning = reader_learned_features(reader);
    features->header = header;
    features->has_header = cells_count(header) > 0;
    if (set->naming == NAMED_BY_KEY && (is_learning || set->has_symbols))
        return fail_at(reader->path, 0,
                       "the features of training are JSON objects, which a table cannot stand for; give JSON "
                       "Lines with \"features\"");
    TRY(name_columns(features, width));
    if (!list)
        return recall_choices(features, reader);
    TRY(feature_list_resolve(reader, list, header, width, &features->choices));
    return is_learning ? TAGLINE_OK : match_choices(features, reader);
}

bool feature_columns_have(const FeatureColumns *features, int column) {
    for (size_t i = 0; i < BUFFER_COUNT(&features->choices, Choice); i++)
        if (BUFFER_ITEMS(&features->choices, const Choice)[i].at == column)
            return true;
    return false;
}

Status feature_columns_refuse_leak(const FeatureColumns *features, const Reader *reader, int column,
                                   const char *content, const char *option) {
    if (!feature_columns_have(features, column))
        return TAGLINE_OK;
    return fail_at(reader->path, 0,
                   "column %s holds %s, so it cannot be a feature too; leave it out of --features, or choose "
                   "another with %s",
                   feature_columns_title(features, column).text, content, option);
}

/* Settling */

static Status teach(const FeatureColumns *features, const Reader *reader, const ColumnSurvey *surveys) {
    FeatureSet *learned = reader_learned_features(reader);
    const Choice *choices = BUFFER_ITEMS(&features->choices, const Choice);
    learned->naming = features->has_header ? NAMED_BY_HEADER : NAMED_BY_POSITION;
    learned->width = string_table_count(&features->names);
    for (size_t i = 0; i < BUFFER_COUNT(&features->choices, Choice); i++) {
        bool is_number = surveys && !choices[i].is_symbol && column_survey_finds_numbers(&surveys[i]);
        TRY(feature_set_add(learned, string_table_at(&features->names, choices[i].at),
                            is_number ? COLUMN_NUMBER : COLUMN_SYMBOL));
    }
    return features_check_counts(reader->path, 0, (size_t)learned->number_count,
                                 (size_t)feature_set_count_role(learned, COLUMN_SYMBOL));
}

Status feature_columns_settle(FeatureColumns *features, const Reader *reader, const ColumnSurvey *surveys) {
    const FeatureSet *set = features->set;
    bool is_learning = reader_learned_features(reader);
    if (is_learning)
        TRY(teach(features, reader, surveys));
    for (int32_t id = 0; id < (int32_t)BUFFER_COUNT(&features->choices, Choice); id++) {
        Choice choice = BUFFER_ITEMS(&features->choices, const Choice)[id];
        if (set->naming == NAMED_BY_NOTHING || feature_set_column(set, id).role == COLUMN_NUMBER) {
            BUFFER_PUSH(&features->numbers, int, choice.at);
            features->last_number = MAX(features->last_number, choice.at);
        } else {
            BUFFER_PUSH(
                &features->symbols, SymbolColumn,
                {.at = choice.at, .id = id, .is_watched = is_learning && surveys && !choice.is_symbol});
        }
    }
    TRY(buffer_status(&features->numbers));
    return buffer_status(&features->symbols);
}

Status feature_columns_remember(const FeatureColumns *features, const Reader *reader, int column,
                                ColumnRole role) {
    if (column == NO_COLUMN)
        return TAGLINE_OK;
    return feature_set_add(reader->job.learned, string_table_at(&features->names, column), role);
}

void feature_columns_free(FeatureColumns *features) {
    string_table_free(&features->names);
    buffer_free(&features->choices);
    buffer_free(&features->numbers);
    buffer_free(&features->symbols);
}
