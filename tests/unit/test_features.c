/* The parts of reading features that the command does not show. */
#include "model/features_json.h"
#include "train/data.h"
#include "unit.h"

static bool parse(const char *text, FeatureSet *set) {
    json_t *object = json_loads(text, 0, nullptr);
    assert_non_null(object);
    bool is_valid;
    assert_int_equal(features_from_json(object, set, &is_valid), TAGLINE_OK);
    json_decref(object);
    return is_valid;
}

#define SET(numbers, symbols, naming, columns)                                                               \
    "{\"words\": false, \"numbers\": " #numbers ", \"symbols\": " #symbols ", \"named_by\": \"" naming       \
    "\", \"columns\": [" columns "]}"
#define COLUMN(name, role) "[\"" name "\", \"" role "\"]"

static void a_model_s_features_must_agree_with_its_columns(void **) {
    static const char *const DAMAGED[] = {
        "[]",
        SET(0, false, "nothing", ""),
        SET(-1, true, "key", ""),
        SET(16385, false, "nothing", ""),
        SET(1, true, "nothing", ""),
        SET(1, false, "rumour", ""),
        SET(2, false, "header", COLUMN("x", "number")),
        SET(1, true, "header", COLUMN("x", "number")),
        SET(1, false, "header", COLUMN("x", "number") "," COLUMN("x", "label")),
        SET(1, false, "header", COLUMN("y", "label") "," COLUMN("x", "number")),
        SET(1, false, "header", COLUMN("x", "number") "," COLUMN("y", "colour")),
        SET(1, true, "key", COLUMN("s", "symbol") "," COLUMN("x", "number")),
    };
    FeatureSet set;
    for (size_t i = 0; i < COUNT_OF(DAMAGED); i++) {
        if (parse(DAMAGED[i], &set))
            fail_msg("accepted: %s", DAMAGED[i]);
        feature_set_free(&set);
    }
    assert_true(parse(SET(1, true, "header", COLUMN("s", "symbol") "," COLUMN("x", "number")), &set));
    feature_set_free(&set);
}

static void keys_become_numbers_and_symbols(void **) {
    FeatureSet set;
    assert_true(parse(SET(2, true, "key", COLUMN("n", "number") "," COLUMN("at:m", "number")), &set));
    Arena arena = {};
    Sentence sentence;
    Slice record =
        slice_of("{\"features\": [{\"pos\": \"NN\", \"no\": false, \"at\": {\"m\": -2.5, \"in\": [\"a\"]}, "
                 "\"bias\": 1, \"zero\": 0}, {\"n\": true}]}");
    assert_int_equal(sentence_from_json("features", record, &set, &arena, &sentence), TAGLINE_OK);
    assert_int_equal(sentence.token_count, 2);
    const Features *first = sentence.tokens[0].features, *second = sentence.tokens[1].features;
    assert_memory_equal(first->numbers, ((float[]){0, -2.5f}), 2 * sizeof(float));
    assert_memory_equal(second->numbers, ((float[]){1, 0}), 2 * sizeof(float));
    assert_true(first->symbol_count == 3 && second->symbol_count == 0);
    assert_true(slice_is(first->symbols[0], "pos=NN") && slice_is(first->symbols[1], "at:in:a") &&
                slice_is(first->symbols[2], "bias"));
    arena_free(&arena);
    feature_set_free(&set);
}

static uint64_t fingerprint(float number, const char *symbol) {
    Slice name = slice_of(symbol);
    Token token = {slice_of(""), slice_of("a"), .features = &(Features){&number, &name, 1}};
    Document document = {.sentences = &(Sentence){.tokens = &token, .token_count = 1}, .sentence_count = 1};
    return split_fingerprint(&(Split){&document, {.documents = 1}}, &(FeatureSet){.number_count = 1});
}

static void a_checkpoint_notices_other_features(void **) {
    assert_true(fingerprint(1, "x") == fingerprint(1, "x"));
    assert_true(fingerprint(1, "x") != fingerprint(2, "x") && fingerprint(1, "x") != fingerprint(1, "y"));
}

static void an_arena_takes_over_a_large_buffer(void **) {
    Arena arena = {};
    Buffer buffer = {};
    for (int round = 0; round < 2; round++, arena_reset(&arena)) {
        void *numbers = buffer_extend(&buffer, 8 << 20);
        assert_ptr_equal(arena_take(&arena, &buffer), numbers);
        assert_true(buffer.capacity == 0 && arena_size(&arena) >= 8 << 20);
    }
    assert_int_equal(arena_size(&arena), 0);
    arena_free(&arena);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_s_features_must_agree_with_its_columns),
        cmocka_unit_test(keys_become_numbers_and_symbols),
        cmocka_unit_test(a_checkpoint_notices_other_features),
        cmocka_unit_test(an_arena_takes_over_a_large_buffer),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
