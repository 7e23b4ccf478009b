#include "text/features.h"

#include "text/print.h"

enum { NAMES_SHOWN = 6, LONGEST_SHOWN = 40 };

int feature_set_count_role(const FeatureSet *set, ColumnRole role) {
    int count = 0;
    for (int32_t id = 0; id < feature_set_column_count(set); id++)
        count += feature_set_column(set, id).role == role;
    return count;
}

int32_t feature_set_find_role(const FeatureSet *set, ColumnRole role) {
    for (int32_t id = 0; id < feature_set_column_count(set); id++)
        if (feature_set_column(set, id).role == role)
            return id;
    return NOT_FOUND;
}

Status feature_set_add(FeatureSet *set, Slice name, ColumnRole role) {
    int32_t id;
    TRY(string_table_add(&set->names, name, &id));
    if (id < feature_set_column_count(set))
        return TAGLINE_OK;
    BUFFER_PUSH(&set->columns, Column, {role, set->number_count});
    set->number_count += role == COLUMN_NUMBER;
    set->has_symbols |= role == COLUMN_SYMBOL;
    return buffer_status(&set->columns);
}

Status feature_set_keep_keys(FeatureSet *set, Keys which, const char *value) {
    buffer_free(&set->keys[which]);
    if (value)
        buffer_add(&set->keys[which], value, strlen(value) + 1);
    return buffer_status(&set->keys[which]);
}

static Status copy_columns(const FeatureSet *set, int32_t count, FeatureSet *copy) {
    *copy = (FeatureSet){.lacks_words = set->lacks_words, .naming = set->naming, .width = set->width};
    for (int32_t id = 0; id < count; id++)
        TRY(feature_set_add(copy, string_table_at(&set->names, id), feature_set_column(set, id).role));
    copy->number_count = set->number_count;
    copy->has_symbols = set->has_symbols;
    for (Keys which = 0; which < KEYS_COUNT; which++)
        TRY(feature_set_keep_keys(copy, which, feature_set_keys(set, which)));
    return TAGLINE_OK;
}

Status feature_set_copy(const FeatureSet *set, FeatureSet *copy) {
    return copy_columns(set, feature_set_column_count(set), copy);
}

Status feature_set_keep_features(FeatureSet *set) {
    FeatureSet old = *set;
    Status status = copy_columns(
        &old, feature_set_count_role(&old, COLUMN_NUMBER) + feature_set_count_role(&old, COLUMN_SYMBOL), set);
    feature_set_free(&old);
    return status;
}

/* " (x, y, z)", or of many, " (x0, x1, ..., x9)". */
static void add_names(const FeatureSet *set, ColumnRole role, Buffer *out) {
    int count = feature_set_count_role(set, role), seen = 0;
    if (count)
        buffer_add_string(out, set->naming != NAMED_BY_POSITION ? " ("
                               : count > 1                      ? " (columns "
                                                                : " (column ");
    for (int32_t id = 0; id < feature_set_column_count(set); id++) {
        if (feature_set_column(set, id).role != role)
            continue;
        if (++seen <= 2 || seen == count || count <= NAMES_SHOWN) {
            Slice name = string_table_at(&set->names, id);
            print_for_terminal(out, slice_between(name, 0, MIN(name.size, LONGEST_SHOWN)));
            buffer_add_string(out, seen == count ? ")" : ", ");
        } else if (seen == 3) {
            buffer_add_string(out, "..., ");
        }
    }
}

void feature_set_describe(const FeatureSet *set, Buffer *out) {
    int parts_left = !set->lacks_words + (set->number_count > 0) + set->has_symbols;
    static const char *const BEFORE_THE_REST[] = {"", " and ", ", "};
    if (!set->lacks_words) {
        buffer_add_string(out, "words");
        add_names(set, COLUMN_WORD, out);
        buffer_add_string(out, BEFORE_THE_REST[--parts_left]);
    }
    if (set->number_count) {
        buffer_printf(out, "%d number%s", set->number_count, set->number_count == 1 ? "" : "s");
        add_names(set, COLUMN_NUMBER, out);
        buffer_add_string(out, BEFORE_THE_REST[--parts_left]);
    }
    if (set->has_symbols) {
        buffer_add_string(out, "symbols");
        add_names(set, COLUMN_SYMBOL, out);
    }
}

Status features_check_counts(const char *path, size_t line, size_t numbers, size_t symbols) {
    if (numbers > MOST_NUMBERS)
        return fail_at(path, line, "a step has more than %d numbers; give it fewer", MOST_NUMBERS);
    if (symbols > MOST_SYMBOLS)
        return fail_at(path, line, "a step has more than %d symbols; give it fewer", MOST_SYMBOLS);
    return TAGLINE_OK;
}

void feature_set_free(FeatureSet *set) {
    string_table_free(&set->names);
    buffer_free(&set->columns);
    for (Keys which = 0; which < KEYS_COUNT; which++)
        buffer_free(&set->keys[which]);
    *set = (FeatureSet){};
}
