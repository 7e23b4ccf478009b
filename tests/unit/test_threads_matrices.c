/* The calls of tagline.h on matrices. A session's threads also run under TSan. */
#include <math.h>

#include "signals.h"

static tagline_model *model;
static tagline_session *session;

static int set_up(void **) {
    model = signals_model(false, nullptr);
    return (int)tagline_session_new(model, nullptr, &session);
}

static int tear_down(void **) {
    tagline_session_free(session);
    tagline_model_free(model);
    return 0;
}

static void expect_phases(const tagline_result *result, const Signal *signal) {
    assert_int_equal(result->token_count, STEPS);
    for (size_t t = 0; t < STEPS; t++)
        assert_string_equal(result->tokens[t].label, signal->tags[t]);
    assert_int_equal(result->span_count, 0);
    assert_int_equal(result->segment_count, STEPS / PHASE_STEPS);
    for (size_t s = 0; s < result->segment_count; s++) {
        assert_int_equal(result->segments[s].start, s * PHASE_STEPS);
        assert_int_equal(result->segments[s].end, (s + 1) * PHASE_STEPS);
        assert_string_equal(result->segments[s].label, signal->tags[s * PHASE_STEPS]);
    }
}

static void tags_one_matrix_and_many(void **) {
    static Signal signals[100];
    static tagline_input inputs[COUNT_OF(signals)];
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        inputs[i].numbers = signal_fill(&signals[i], i);
    const tagline_result *results;
    assert_int_equal(tagline_tag_matrix(session, inputs[99].numbers, &results), TAGLINE_OK);
    expect_phases(results, &signals[99]);
    assert_int_equal(results->text.size, 0);
    assert_int_equal(results->tokens[7].start, 7);
    float alone = results->tokens[10].confidence;

    assert_int_equal(tagline_tag_many(session, inputs, COUNT_OF(inputs), &results), TAGLINE_OK);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        expect_phases(&results[i], &signals[i]);
    assert_true(results[99].tokens[10].confidence == alone);

    assert_int_equal(tagline_tag_matrix(session, (tagline_matrix){.columns = WIDTH}, &results), TAGLINE_OK);
    assert_int_equal(results->token_count + results->segment_count, 0);
}

static void refuses_what_the_model_does_not_take(void **) {
    Signal signal;
    tagline_matrix numbers = signal_fill(&signal, 0);
    const tagline_result *result;
    expect_refusal(tagline_tag(session, "Ada left.", &result), "must have 3 numbers, but this is text");
    expect_refusal(tagline_tag_tokens(session, PHASES, 3, &result), "this is text");
    expect_refusal(tagline_tag_matrix(session, (tagline_matrix){numbers.values, 5, 2}, &result),
                   "2 numbers where 3");
    expect_refusal(tagline_tag_many(session, &(tagline_input){.format = "xml"}, 1, &result), "'xml'");
    signal.values[29][2] = -INFINITY;
    expect_refusal(tagline_tag_matrix(session, numbers, &result), "row 30, column 3 (counted from 1) is inf");
    signal.values[4][1] = NAN;
    expect_refusal(tagline_tag_matrix(session, numbers, &result), "row 5, column 2 (counted from 1) is NaN");
}

static void takes_tokens_beside_numbers(void **) {
    tagline_model *worded = signals_model(true, nullptr);
    tagline_session *own;
    assert_int_equal(tagline_session_new(worded, nullptr, &own), TAGLINE_OK);
    Signal signal;
    tagline_string tokens[STEPS];
    tagline_input input = {.numbers = signal_fill(&signal, 1), .tokens = tokens, .token_count = STEPS};
    for (size_t t = 0; t < STEPS; t++)
        tokens[t] = (tagline_string){signal.tokens[t], strlen(signal.tokens[t])};
    const tagline_result *result;
    assert_int_equal(tagline_tag_many(own, &input, 1, &result), TAGLINE_OK);
    expect_phases(result, &signal);
    assert_int_equal(result->tokens[1].start, 5);
    expect_refusal(tagline_tag_matrix(own, input.numbers, &result), "no words here");
    input.token_count--;
    expect_refusal(tagline_tag_many(own, &input, 1, &result), "29 tokens and 30 rows");
    tagline_session_free(own);
    tagline_model_free(worded);
}

/* Trains on two good sequences and then this one. */
static void expect_bad_third(tagline_sequence sequence, const char *message) {
    tagline_options *options = tagline_options_new();
    assert_int_equal(signals_add(options, "data", 2, false), TAGLINE_OK);
    assert_int_equal(tagline_options_add_sequence(options, "data", &sequence), TAGLINE_OK);
    expect_refusal(tagline_options_add_bytes(options, "data", "{}", 2), "both text and matrices");
    expect_refusal(tagline_train((const char *[]){"data"}, 1, options, nullptr), message);
    tagline_options_free(options);
}

static void names_the_fault_in_training_data(void **) {
    Signal signal;
    tagline_matrix numbers = signal_fill(&signal, 0);
    expect_bad_third((tagline_sequence){{numbers.values, 5, 4}, .tags = signal.tags},
                     "data:3: a step has 4 numbers");
    expect_bad_third((tagline_sequence){numbers, signal.tags, .tokens = signal.tokens}, "tokens here too");
    signal.tags[6] = "a\tb";
    expect_bad_third((tagline_sequence){numbers, .tags = signal.tags}, "data:3: the tag of row 7");
    signal.values[1][0] = NAN;
    expect_bad_third((tagline_sequence){numbers, .tags = signal.tags}, "data:3: row 2, column 1");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tags_one_matrix_and_many),
        cmocka_unit_test(refuses_what_the_model_does_not_take),
        cmocka_unit_test(takes_tokens_beside_numbers),
        cmocka_unit_test(names_the_fault_in_training_data),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
