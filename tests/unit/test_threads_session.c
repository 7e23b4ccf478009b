/* The calls of tagline.h on data in memory. A session's threads also run under TSan. */
#include <errno.h>

#include "base/buffer.h"
#include "unit.h"

static const char *const WORDS[][4] = {{"Zoë", "left", "Oslo", "."}, {"\"Li\"", "saw", "Lima", "."}};
static const char *const TAGS[] = {"B-PER", "O", "B-LOC", "O"};

static tagline_options *options;
static tagline_model *model;

static int train_in_memory(void **) {
    static const char *const SETTINGS[][2] = {
        {"epochs", "15"}, {"word-hidden", "8"}, {"char-hidden", "0"}, {"rate", "0.03"}, {"dev", "none"}};
    options = tagline_options_new();
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++)
        assert_int_equal(tagline_options_set(options, SETTINGS[i][0], SETTINGS[i][1]), TAGLINE_OK);
    for (size_t i = 0; i < 60; i++)
        assert_int_equal(tagline_options_add_sentence(options, "data", WORDS[i % 2], TAGS, 4), TAGLINE_OK);
    return (int)tagline_train((const char *[]){"data"}, 1, options, &model);
}

static int free_model(void **) {
    tagline_model_free(model);
    tagline_options_free(options);
    return 0;
}

static void expect_oslo(const tagline_result *result, size_t start) {
    assert_int_equal(result->token_count, 4);
    assert_string_equal(result->tokens[2].label, "B-LOC");
    assert_int_equal(result->span_count, 2);
    assert_string_equal(result->spans[1].label, "LOC");
    assert_int_equal(result->spans[1].start, start);
    assert_int_equal(result->spans[1].text.size, 4);
    assert_memory_equal(result->spans[1].text.data, "Oslo", 4);
}

static void tags_text_tokens_and_many(void **) {
    tagline_session *session;
    const tagline_result *results;
    assert_int_equal(tagline_session_new(model, nullptr, &session), TAGLINE_OK);
    assert_int_equal(tagline_tag(session, " Zoë left Oslo.", &results), TAGLINE_OK);
    expect_oslo(results, 10);
    assert_int_equal(tagline_tag_tokens(session, WORDS[0], 4, &results), TAGLINE_OK);
    expect_oslo(results, 9);

    static tagline_input inputs[3000]; /* every other one is empty */
    for (size_t i = 0; i < COUNT_OF(inputs); i += 2)
        inputs[i].text = (tagline_string){"Zoë left Oslo.", 15};
    inputs[2999].text = (tagline_string){"\xFF", 1};
    assert_int_equal(tagline_tag_many(session, inputs, 3000, &results), TAGLINE_ERROR_DATA);
    assert_non_null(strstr(tagline_error(), "input 3000 is not UTF-8"));
    assert_int_equal(tagline_tag_many(session, inputs, 2998, &results), TAGLINE_OK);
    for (size_t i = 0; i < 2998; i += 2) {
        expect_oslo(&results[i], 9);
        assert_int_equal(results[i + 1].token_count, 0);
    }
    tagline_session_free(session);
}

static bool stop_at_third_call(const tagline_event *, void *calls) {
    return ++*(int *)calls != 3;
}

static void stops_inside_a_long_text_and_goes_on(void **) {
    int calls = 0;
    Buffer text = {};
    for (int i = 0; i < 3000; i++)
        buffer_add_string(&text, "Zoë left Oslo. ");
    buffer_add_char(&text, '\0');
    tagline_options *listening = tagline_options_new();
    tagline_options_listen(listening, stop_at_third_call, &calls);
    assert_int_equal(tagline_options_set(listening, "threads", "1"), TAGLINE_OK);
    tagline_session *session;
    const tagline_result *result;
    assert_int_equal(tagline_session_new(model, listening, &session), TAGLINE_OK);
    tagline_options_free(listening);
    assert_int_equal(tagline_tag(session, text.data, &result), TAGLINE_STOPPED);
    assert_int_equal(tagline_tag(session, text.data, &result), TAGLINE_OK);
    assert_int_equal(result->span_count, 6000);
    tagline_session_free(session);
    buffer_free(&text);
}

static int collect(const char *bytes, size_t size, void *buffer) {
    buffer_add(buffer, bytes, size);
    return 0;
}

static void a_copy_through_bytes_scores_and_counts_bytes(void **) {
    Buffer bytes = {};
    tagline_model *copy;
    assert_int_equal(tagline_model_to_bytes(model, collect, &bytes), TAGLINE_OK);
    assert_int_equal(tagline_model_from_bytes(bytes.data, bytes.size, &copy), TAGLINE_OK);
    buffer_free(&bytes);

    static const char TEST[] = "Zoë B-LOC\nleft O\nOslo B-LOC\n. O";
    tagline_scores *scores;
    assert_int_equal(tagline_options_add_bytes(options, "test.conll", TEST, strlen(TEST)), TAGLINE_OK);
    assert_int_equal(tagline_evaluate(copy, "test.conll", options, &scores), TAGLINE_OK);
    assert_true(scores->overall.f1 == 50 && scores->accuracy == 75);
    assert_string_equal(scores->labels[0].label, "LOC");
    assert_int_equal(scores->labels[0].gold, 2);
    tagline_scores_free(scores);
    assert_int_equal(tagline_evaluate(copy, "absent", options, &scores), TAGLINE_ERROR_IO);
    assert_int_equal(tagline_error_number(), ENOENT);

    tagline_session *session;
    const tagline_result *result;
    assert_int_equal(tagline_options_set(options, "offsets", "bytes"), TAGLINE_OK);
    assert_int_equal(tagline_session_new(copy, options, &session), TAGLINE_OK);
    assert_int_equal(tagline_tag(session, "Zoë left Oslo.", &result), TAGLINE_OK);
    expect_oslo(result, 10);
    tagline_session_free(session);
    tagline_model_free(copy);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tags_text_tokens_and_many),
        cmocka_unit_test(stops_inside_a_long_text_and_goes_on),
        cmocka_unit_test(a_copy_through_bytes_scores_and_counts_bytes),
    };
    return cmocka_run_group_tests(tests, train_in_memory, free_model);
}
