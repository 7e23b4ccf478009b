#include "model/features_json.h"

#include "text/document.h"

enum { WIDEST_TABLE = 1 << 16 };

static const char *const NAMINGS[] = {"nothing", "header", "position", "key", nullptr};
static const char *const ROLES[] = {"number", "symbol", "word", "sequence", "label", nullptr};
static const char *const KEYS[KEYS_COUNT] = {"features_key", "word_key", "label_key"};

static json_t *columns_to_json(const FeatureSet *set) {
    json_t *columns = json_array();
    for (int32_t id = 0; columns && id < feature_set_column_count(set); id++) {
        Slice name = string_table_at(&set->names, id);
        json_t *pair = json_pack("[s% s]", name.data, name.size, ROLES[feature_set_column(set, id).role]);
        if (json_array_append_new(columns, pair) != 0) {
            json_decref(columns);
            return nullptr;
        }
    }
    return columns;
}

json_t *features_to_json(const FeatureSet *set) {
    json_t *object = json_pack("{sb si sb ss si so}", "words", !set->lacks_words, "numbers",
                               set->number_count, "symbols", set->has_symbols, "named_by",
                               NAMINGS[set->naming], "width", set->width, "columns", columns_to_json(set));
    for (Keys which = 0; object && which < KEYS_COUNT; which++) {
        const char *keys = feature_set_keys(set, which);
        if (keys && json_object_set_new(object, KEYS[which], json_string(keys)) != 0) {
            json_decref(object);
            return nullptr;
        }
    }
    return object;
}

static int index_in(const char *const *names, const json_t *string) {
    for (int i = 0; names[i] && json_is_string(string); i++)
        if (strcmp(names[i], json_string_value(string)) == 0)
            return i;
    return NOT_FOUND;
}

/* Names are distinct. The features come first, and the other roles follow in their order. */
static Status columns_from_json(const json_t *columns, FeatureSet *set, bool *is_valid) {
    int least = 0;
    for (size_t i = 0; *is_valid && i < json_array_size(columns); i++) {
        const json_t *pair = json_array_get(columns, i), *name = json_array_get(pair, 0);
        int role = index_in(ROLES, json_array_get(pair, 1));
        *is_valid = json_is_string(name) && role >= least;
        if (*is_valid)
            TRY(feature_set_add(set, (Slice){json_string_value(name), json_string_length(name)},
                                (ColumnRole)role));
        *is_valid &= (size_t)feature_set_column_count(set) == i + 1;
        least = role <= COLUMN_SYMBOL ? 0 : MIN(role + 1, COLUMN_LABEL);
    }
    return TAGLINE_OK;
}

/* `set` has what its columns imply. */
static bool columns_agree(const FeatureSet *set, json_int_t numbers, bool has_symbols) {
    int32_t count = feature_set_column_count(set);
    if (set->naming == NAMED_BY_NOTHING)
        return count == 0 && !has_symbols;
    if (set->naming == NAMED_BY_KEY)
        return count == numbers && set->number_count == numbers;
    return set->number_count == numbers && set->has_symbols == has_symbols &&
           feature_set_count_role(set, COLUMN_SYMBOL) <= MOST_SYMBOLS &&
           feature_set_count_role(set, COLUMN_LABEL) <= MOST_LABEL_COLUMNS;
}

Status features_from_json(json_t *object, FeatureSet *set, bool *is_valid) {
    *set = (FeatureSet){};
    *is_valid = true;
    if (!object)
        return TAGLINE_OK;
    const json_t *words = json_object_get(object, "words"), *symbols = json_object_get(object, "symbols");
    const json_t *columns = json_object_get(object, "columns");
    json_int_t numbers = json_integer_value(json_object_get(object, "numbers"));
    json_int_t width = json_integer_value(json_object_get(object, "width"));
    int naming = index_in(NAMINGS, json_object_get(object, "named_by"));
    *is_valid = json_is_boolean(words) && json_is_boolean(symbols) && json_is_array(columns) &&
                naming != NOT_FOUND && numbers >= 0 && numbers <= MOST_NUMBERS && width >= 0 &&
                width <= WIDEST_TABLE && (numbers || json_is_true(symbols));
    if (!*is_valid)
        return TAGLINE_OK;
    *set = (FeatureSet){.lacks_words = json_is_false(words), .naming = (Naming)naming, .width = (int)width};
    TRY(columns_from_json(columns, set, is_valid));
    *is_valid = *is_valid && columns_agree(set, numbers, json_is_true(symbols));
    set->number_count = (int)numbers;
    set->has_symbols = json_is_true(symbols);
    for (Keys which = 0; which < KEYS_COUNT; which++)
        TRY(feature_set_keep_keys(set, which, json_string_value(json_object_get(object, KEYS[which]))));
    return TAGLINE_OK;
}
