/* The features of a JSON record: lists of numbers, objects as sklearn-crfsuite takes them, or a list for each
 * column. docs/formats.md describes the three. */
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "text/keyed.h"
#include "text/readers/feature_list.h"
#include "text/readers/json_record.h"

static const char USUAL_KEY[] = "features";

/* Steps are counted from 1 in messages. */
#define fail_step(record, format, ...)                                                                       \
    fail_record(record, "in step %zu, " format, BUFFER_COUNT(&(record)->draft->steps, uint32_t) + 1,         \
                __VA_ARGS__)

static const FeatureSet *set_of(const JsonRecord *record) {
    return reader_features(record->reader);
}

static bool is_undecided(const JsonRecord *record) {
    const FeatureSet *learned = reader_learned_features(record->reader);
    return learned && learned->naming == NAMED_BY_NOTHING && learned->number_count == 0;
}

static json_t *member_of(const json_t *object, Slice key) {
    return json_object_getn(object, key.data, key.size);
}

const char *json_chosen_keys(const JsonRecord *record, Keys which) {
    const ReadOptions *options = record->reader->job.options;
    const char *given = (const char *[]){options->features, options->word, options->label}[which];
    const char *kept = options->known ? feature_set_keys(options->known, which) : nullptr;
    Slice rest = slice_of(kept ? kept : "");
    return !given && kept && member_of(record->object, slice_cut(&rest, ',')) ? kept : given;
}

static Status to_float(const JsonRecord *record, const json_t *value, Slice key, float *number) {
    *number = json_is_boolean(value) ? (float)json_is_true(value) : (float)json_number_value(value);
    if ((json_is_number(value) || json_is_boolean(value)) && isfinite(*number))
        return TAGLINE_OK;
    return fail_step(record, "feature '%.*s' is %s; give it a number that a float can hold", SHOWN(key),
                     !value || json_is_null(value) ? "missing"
                     : json_is_number(value)       ? "too large"
                                                   : "no number");
}

static float *zero_numbers(Step *step, size_t count) {
    float *numbers = buffer_extend(&step->numbers, count * sizeof *numbers);
    return numbers ? memset(numbers, 0, count * sizeof *numbers) : nullptr;
}

/* A list of numbers, or one alone */

static Status read_vector(JsonRecord *record, const json_t *item) {
    size_t count = json_is_array(item) ? json_array_size(item) : !json_is_object(item);
    size_t needed = (size_t)set_of(record)->number_count;
    if (needed && count != needed && record->draft->steps.size)
        return fail_step(
            record, "the list's length is %zu where the others have %zu numbers; give every step as many",
            count, needed);
    TRY(reader_take_vectors(record->reader, record->line, count, record->words));
    float *numbers = zero_numbers(&record->step, count);
    for (size_t i = 0; numbers && i < count; i++) {
        const json_t *value = json_is_array(item) ? json_array_get(item, i) : item;
        numbers[i] = (float)json_number_value(value);
        if (!json_is_number(value) || !isfinite(numbers[i])) {
            char key[NUMBER_ROOM];
            TRY(to_float(record, value, (Slice){key, (size_t)snprintf(key, sizeof key, "%zu", i + 1)},
                         &numbers[i]));
        }
    }
    return TAGLINE_OK;
}

/* The columns of a table, as the members of a step's object or as lists of the record */

static Status add_category(JsonRecord *record, Slice name, const json_t *value) {
    Buffer *text = &record->key;
    text->size = 0;
    double number = json_number_value(value);
    if (json_is_number(value) && number == floor(number))
        buffer_printf(text, "%.0f", number); /* a float would round a long identifier */
    else if (json_is_number(value))
        number_add_shortest(text, (float)number);
    else if (json_is_boolean(value))
        buffer_add_string(text, json_is_true(value) ? "true" : "false");
    else if (json_is_string(value))
        buffer_add_slice(text, json_slice(value));
    else
        return fail_step(record, "feature '%.*s' is missing; give it a string", SHOWN(name));
    step_add_pair(&record->step, name, buffer_slice(text));
    return TAGLINE_OK;
}

/* `item` is null where the record has the lists. */
static Status read_columns(JsonRecord *record, const json_t *item, size_t index) {
    const FeatureSet *set = set_of(record);
    float *numbers = zero_numbers(&record->step, (size_t)set->number_count);
    for (int32_t id = 0; numbers && id < feature_set_column_count(set); id++) {
        Column column = feature_set_column(set, id);
        if (!column_is_feature(column))
            break;
        Slice name = string_table_at(&set->names, id);
        const json_t *list = item ? nullptr : member_of(record->object, name);
        if (!item && json_array_size(list) != record->step_count)
            return fail_record(record,
                               "this record has %zu steps, and %zu items under \"%.*s\"; give each step one",
                               record->step_count, json_array_size(list), SHOWN(name));
        const json_t *value = item ? member_of(item, name) : json_array_get(list, index);
        TRY(column.role == COLUMN_NUMBER ? to_float(record, value, name, &numbers[column.slot])
                                         : add_category(record, name, value));
    }
    return TAGLINE_OK;
}

static Status learn_columns(JsonRecord *record, Slice list) {
    FeatureSet *learned = reader_learned_features(record->reader);
    learned->naming = NAMED_BY_HEADER;
    while (list.data) {
        bool is_symbol;
        Slice name = feature_list_cut(&list, &is_symbol);
        const json_t *values = member_of(record->object, name);
        if (!values)
            return fail_record(record, "this record has no list under \"%.*s\"; check --features",
                               SHOWN(name));
        size_t numbers = 0;
        for (size_t i = 0; i < json_array_size(values); i++)
            numbers += json_is_number(json_array_get(values, i));
        TRY(feature_set_add(learned, name, numbers && !is_symbol ? COLUMN_NUMBER : COLUMN_SYMBOL));
    }
    return features_check_counts(record->reader->path, record->line, (size_t)learned->number_count,
                                 (size_t)feature_set_count_role(learned, COLUMN_SYMBOL));
}

/* Keys with weights, as in CRFsuite. The key so far is in record->key. */

static Status add_weight(JsonRecord *record, float weight) {
    TRY(buffer_status(&record->key));
    Slice key = buffer_slice(&record->key);
    FeatureSet *learned = reader_learned_features(record->reader);
    const FeatureSet *set = set_of(record);
    if (learned && weight != 1) {
        TRY(feature_set_add(learned, key, COLUMN_NUMBER));
        KeyedNumber number = keyed_number(string_table_find(&learned->names, key), weight);
        step_add_symbol(&record->step, (Slice){number.bytes, sizeof number.bytes});
        return features_check_counts(record->reader->path, record->line, (size_t)learned->number_count, 0);
    }
    int32_t slot = learned ? NOT_FOUND : string_table_find(&set->names, key);
    if (slot != NOT_FOUND)
        BUFFER_ITEMS(&record->step.numbers, float)[slot] = weight;
    else if (weight != 0 && (learned || set->has_symbols))
        step_add_symbol(&record->step, key);
    return TAGLINE_OK;
}

/* Makes the key its first `size` bytes, then `joint` unless that is 0, and then `part`. */
static void extend_key(Buffer *key, size_t size, char joint, Slice part) {
    key->size = MIN(key->size, size);
    if (joint)
        buffer_add_char(key, joint);
    buffer_add_slice(key, part);
}

/* As deep as jansson lets values be nested. */
static Status read_keyed(JsonRecord *record, json_t *value, bool is_step) { /* NOLINT(misc-no-recursion) */
    size_t size = record->key.size, index;
    char joint = is_step ? 0 : ':';
    const char *name;
    json_t *inner;
    json_object_foreach(value, name, inner) {
        extend_key(&record->key, size, joint, slice_of(name));
        TRY(read_keyed(record, inner, false));
    }
    json_array_foreach(value, index, inner) {
        if (!json_is_string(inner))
            return fail_step(record, "%s; give each number a key, or give every step only numbers",
                             "a list of symbols has an item that is no string");
        extend_key(&record->key, size, joint, json_slice(inner));
        TRY(add_weight(record, 1));
    }
    if (json_is_object(value) || json_is_array(value) || json_is_false(value))
        return TAGLINE_OK;
    if (json_is_null(value))
        return fail_step(record, "feature '%.*s' is missing; give it a value, or leave out its key",
                         SHOWN(buffer_slice(&record->key)));
    float weight = 1;
    if (json_is_string(value))
        extend_key(&record->key, size, is_step ? 0 : '=', json_slice(value));
    else
        TRY(to_float(record, value, buffer_slice(&record->key), &weight));
    return add_weight(record, weight);
}

static Status read_keyed_step(JsonRecord *record, json_t *item) {
    bool is_learning = reader_learned_features(record->reader);
    if (!zero_numbers(&record->step, is_learning ? 0 : (size_t)set_of(record)->number_count))
        return fail_memory();
    record->key.size = 0;
    TRY(read_keyed(record, item, true));
    size_t symbols = is_learning ? 0 : BUFFER_COUNT(&record->step.symbols, Place);
    return features_check_counts(record->reader->path, record->line, 0, symbols);
}

/* Steps */

static bool is_vector(const json_t *item) {
    const json_t *first = json_is_array(item) ? json_array_get(item, 0) : item;
    return json_is_number(first) || json_is_null(first);
}

static Status read_step(JsonRecord *record, size_t index) {
    json_t *item = json_array_get(record->steps, index);
    Naming naming = set_of(record)->naming;
    if (!item || (json_is_object(item) && naming != NAMED_BY_KEY && naming != NAMED_BY_NOTHING))
        return read_columns(record, item, index);
    if (naming == NAMED_BY_KEY && !is_vector(item))
        return read_keyed_step(record, item);
    if (json_is_object(item) || (set_of(record)->has_symbols && !is_vector(item)))
        return reader_fail_features(record->reader, record->line, "here it has another form",
                                    naming == NAMED_BY_NOTHING ? "give each step a list of numbers"
                                                               : "give each step an object with those keys");
    return read_vector(record, item);
}

/* The first record with steps shows what all must be. */
static Status decide(JsonRecord *record) {
    const ReadOptions *options = record->reader->job.options;
    FeatureSet *learned = reader_learned_features(record->reader);
    learned->lacks_words = !record->words;
    TRY(feature_set_keep_keys(learned, KEYS_OF_WORDS, options->word));
    TRY(feature_set_keep_keys(learned, KEYS_OF_LABELS, options->label));
    if (!record->steps)
        return learn_columns(record, slice_of(options->features));
    if (!is_vector(json_array_get(record->steps, 0)))
        learned->naming = NAMED_BY_KEY;
    return feature_set_keep_keys(learned, KEYS_OF_FEATURES, options->features);
}

Status json_features_read(JsonRecord *record) {
    TRY(draft_check(record->draft, record->reader));
    if (record->step_count == 0)
        return TAGLINE_OK;
    if (is_undecided(record))
        TRY(decide(record));
    if (set_of(record)->lacks_words == (record->words != nullptr))
        return reader_fail_features(record->reader, record->line,
                                    record->words ? "this record has tokens too"
                                                  : "this record has no \"tokens\"",
                                    "give every record tokens, or none");
    for (size_t index = 0; index < record->step_count; index++) {
        step_clear(&record->step);
        TRY(read_step(record, index));
        TRY(buffer_status(&record->key));
        TRY(step_status(&record->step));
        draft_add_step(record->draft, &record->step);
        TRY(draft_check(record->draft, record->reader));
    }
    return TAGLINE_OK;
}

/* Finding them */

/* The list of the first column, where the record has one for each. */
static const json_t *first_column(const JsonRecord *record, const char *keys) {
    const FeatureSet *set = set_of(record);
    Slice rest = slice_of(keys ? keys : "");
    if (is_undecided(record))
        return keys ? member_of(record->object, feature_list_cut(&rest, &(bool){})) : nullptr;
    return set->naming == NAMED_BY_HEADER ? member_of(record->object, string_table_at(&set->names, 0))
                                          : nullptr;
}

Status json_features_find(JsonRecord *record) {
    const Reader *reader = record->reader;
    record->steps = nullptr;
    record->has_steps = false;
    const char *keys = json_chosen_keys(record, KEYS_OF_FEATURES);
    bool is_needed = reader_wants_features(reader);
    if (!is_needed && (keys || !reader_learned_features(reader)))
        return TAGLINE_OK;
    json_t *list = json_object_get(record->object, keys ? keys : USUAL_KEY);
    const json_t *first = json_array_get(list, 0);
    if (json_is_array(list) && (!keys || !first || json_is_array(first) || json_is_object(first)))
        record->steps = list;
    const json_t *counted = record->steps ? record->steps : first_column(record, keys);
    record->has_steps = json_is_array(counted);
    record->step_count = json_array_size(counted);
    if (record->has_steps && record->follows_plain_record)
        return fail_record(record, "this record has \"features\", but the first had none; give them to every "
                                   "record, or give --features none");
    record->follows_plain_record |= !record->has_steps && !is_needed;
    if (record->has_steps || !is_needed)
        return TAGLINE_OK;
    if (keys)
        return fail_record(record, "this record has no list under \"%.60s\"; check --features", keys);
    return reader_fail_features(reader, record->line, "this record has no list of \"features\"",
                                "add one, with an item for each step");
}

bool json_features_use(const JsonRecord *record, const json_t *value) {
    if (!record->has_steps || record->steps)
        return record->has_steps && value == record->steps;
    const FeatureSet *set = set_of(record);
    for (int32_t id = 0; id < feature_set_column_count(set); id++)
        if (column_is_feature(feature_set_column(set, id)) &&
            value == member_of(record->object, string_table_at(&set->names, id)))
            return true;
    return false;
}
