/* The live calls of tagline.h. The linker sends the library's allocations here, to be counted. */
#include <math.h>

#include "signals.h"

static size_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */
#define WRAP(name, parameters, arguments)                                                                    \
    void *__real_##name parameters;                                                                          \
    void *__wrap_##name parameters;                                                                          \
    void *__wrap_##name parameters {                                                                         \
        allocations++;                                                                                       \
        return __real_##name arguments;                                                                      \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))

/* A sanitizer sees the allocations of other libraries too. */
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*)(const void *, size_t),
                                                            void (*)(const void *));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses) */

static void count_allocation(const void *, size_t) {
    allocations++;
}

static void ignore_free(const void *) {}

static void agrees_with_a_session_and_allocates_nothing(void **state) {
    bool has_words = *state;
    tagline_model *model = signals_model(has_words, "causal");
    Signal signal;
    tagline_string tokens[STEPS];
    tagline_input input = {
        .numbers = signal_fill(&signal, 31), .tokens = has_words ? tokens : nullptr, .token_count = STEPS};
    static char huge[2][3001]; /* characters that grow when they are normalised, and when they are folded */
    for (size_t at = 0; at < 3000; at++) {
        huge[0][at] = "\xF0\x9D\x85\xA0"[at % 4];
        huge[1][at] = "\xE1\xBE\x87"[at % 3];
    }
    memcpy(&signal.tokens[3], (const char *[]){"Ünseen", huge[0], huge[1]}, 3 * sizeof(char *));
    for (size_t t = 0; t < STEPS; t++)
        tokens[t] = (tagline_string){signal.tokens[t], strlen(signal.tokens[t])};
    tagline_session *session;
    const tagline_result *result;
    assert_int_equal(tagline_session_new(model, nullptr, &session), TAGLINE_OK);
    assert_int_equal(tagline_tag_many(session, &input, 1, &result), TAGLINE_OK);

    tagline_live *live;
    allocations = 0;
    assert_int_equal(tagline_live_new(model, nullptr, &live), TAGLINE_OK);
    assert_true(allocations > 0);
    allocations = 0;
    for (int round = 0; round < 40; round++, tagline_live_restart(live))
        for (size_t t = 0; t < STEPS; t++) {
            tagline_live_tag tag;
            tagline_step step = {(const float[]){1, NAN, 3}, WIDTH, .token = signal.tokens[t]};
            assert_int_equal(tagline_live_step(live, &step, &tag), TAGLINE_ERROR_DATA);
            step.numbers = signal.values[t];
            assert_int_equal(tagline_live_step(live, &step, &tag), TAGLINE_OK);
            assert_string_equal(tag.label, result->tokens[t].label);
            assert_int_equal(tag.label_index, result->tokens[t].label_index);
            assert_true(fabsf(tag.probability - result->tokens[t].confidence) < 1e-5f);
        }
    assert_int_equal(allocations, 0);
    tagline_live_free(live);
    tagline_session_free(session);
    tagline_model_free(model);
}

static void refuses_other_models_and_steps(void **) {
    tagline_live *live;
    tagline_model *model = signals_model(false, nullptr);
    expect_refusal(tagline_live_new(model, nullptr, &live), "causal");
    assert_null(live);
    tagline_model_free(model);

    model = signals_model(true, "causal");
    assert_int_equal(tagline_live_new(model, nullptr, &live), TAGLINE_OK);
    const float *row = (const float[]){120, 100, 100};
    tagline_live_tag tag, parsed;
    expect_refusal(tagline_live_step(live, &(tagline_step){row, 2, .token = "a"}, &tag),
                   "3 numbers a step, not 2");
    expect_refusal(tagline_live_step(live, &(tagline_step){row, 3, .token = nullptr}, &tag), "takes a token");
    expect_refusal(tagline_live_step(live, &(tagline_step){row, 3, .token = "\xFF"}, &tag), "not UTF-8");
    expect_refusal(tagline_live_step(live, &(tagline_step){row, 3, "a", PHASES, 1}, &tag),
                   "at most 0 symbols");
    expect_refusal(tagline_live_step_json(live, "{\"features\": [], \"tokens\": []}", &tag), "0 steps");
    assert_int_equal(tagline_live_step(live, &(tagline_step){row, 3, .token = "a"}, &tag), TAGLINE_OK);
    tagline_live_restart(live);
    const char *record = "{\"features\": [[120, 100, 100]], \"tokens\": [\"a\"]}";
    assert_int_equal(tagline_live_step_json(live, record, &parsed), TAGLINE_OK);
    assert_true(parsed.label == tag.label && parsed.probability == tag.probability);
    tagline_live_free(live);
    tagline_model_free(model);
}

int main() {
    if (__sanitizer_install_malloc_and_free_hooks)
        __sanitizer_install_malloc_and_free_hooks(count_allocation, ignore_free);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_session_and_allocates_nothing),
        cmocka_unit_test_prestate(agrees_with_a_session_and_allocates_nothing, "with words"),
        cmocka_unit_test(refuses_other_models_and_steps),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
