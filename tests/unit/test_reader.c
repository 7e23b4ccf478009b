#include "../memory_file.h"
#include "base/random.h"
#include "text/reader.h"
#include "unit.h"

/* Line ends of every kind fall on every side of the edges between reads. */
static void lines_are_the_same_wherever_a_read_ends(void **) {
    static const char *const ENDS[] = {"\n", "\r\n", "\r", "\r\r\n"};
    enum { LINES = 400000 };
    Buffer text = {};
    for (size_t i = 0; i < LINES; i++)
        buffer_printf(&text, "%zu%s", i % 10, ENDS[random_at(1, i) % COUNT_OF(ENDS)]);
    MemoryFile file = memory_file_new(buffer_slice(&text));
    Input *input;
    Slice line;
    assert_int_equal(input_open(file.path, nullptr, &input), TAGLINE_OK);
    for (size_t i = 0; i < LINES; i++) {
        assert_int_equal(input_line(input, &line), TAGLINE_OK);
        if (i % 3 == 0) {
            input_unread_line(input);
            assert_int_equal(input_line(input, &line), TAGLINE_OK);
        }
        assert_true(line.size == 1 && line.data[0] == (char)('0' + i % 10));
        assert_true(slice_is(input_line_end(input), ENDS[random_at(1, i) % COUNT_OF(ENDS)]));
        assert_int_equal(input_line_number(input), i + 1);
    }
    assert_int_equal(input_line(input, &line), TAGLINE_OK);
    assert_null(line.data);
    input_close(input);
    memory_file_free(&file);
    buffer_free(&text);
}

enum { SENTENCES = 40 };

static size_t sentence_length(size_t index) {
    return index == SENTENCES / 2 ? BLOCK_TOKENS + 1 : 1 + random_at(2, index) % 700;
}

static void check_pieces(Format format, const Buffer *text) {
    MemoryFile file = memory_file_new(buffer_slice(text));
    ReadOptions options = {.format = format};
    Listener listener = {};
    Reader reader;
    assert_int_equal(reader_open(&reader, file.path, &(ReadJob){.options = &options, .listener = &listener}),
                     TAGLINE_OK);
    Arena arena = {};
    size_t seen = 0, block = 0;
    for (bool done = false; !done; arena_reset(&arena)) {
        Document document;
        assert_int_equal(reader_next(&reader, &arena, &document, &done), TAGLINE_OK);
        for (size_t s = 0; s < document.sentence_count; s++, seen++) {
            assert_int_equal(document.sentences[s].token_count, sentence_length(seen));
            assert_int_equal(starts_new_block(&block, sentence_length(seen)), s == 0);
        }
    }
    assert_int_equal(seen, SENTENCES);
    arena_free(&arena);
    reader_close(&reader);
    memory_file_free(&file);
}

static void a_long_document_comes_in_its_blocks(void **) {
    Buffer columns = {}, json = {};
    buffer_add_string(&columns, "-DOCSTART-\n\n");
    for (size_t s = 0; s < SENTENCES; s++) {
        buffer_add_string(&json, "{\"document\": 1, \"tokens\": [");
        for (size_t t = 0; t < sentence_length(s); t++) {
            buffer_add_string(&columns, "a\n");
            buffer_add_string(&json, t ? ", \"a\"" : "\"a\"");
        }
        buffer_add_string(&columns, "\n");
        buffer_add_string(&json, "]}\n");
    }
    check_pieces(FORMAT_COLUMNS, &columns);
    check_pieces(FORMAT_JSONL, &json);
    buffer_free(&columns);
    buffer_free(&json);
}

/* Whether a path of three tags is allowed. If so, it must come back from its names through spans. */
static bool check_path(const TagSet *tags, const int32_t path[3]) {
    for (int t = 0; t <= 3; t++)
        if (!tagset_allows(tags, t ? path[t - 1] : EDGE_TAG, t < 3 ? path[t] : EDGE_TAG))
            return false;
    Buffer names[3] = {};
    Tag parsed[3];
    for (int t = 0; t < 3; t++) {
        tagset_add_name(tags, path[t], &names[t]);
        parsed[t] = tag_parse(buffer_slice(&names[t]), tags->scheme);
    }
    Span spans[3];
    int32_t again[3];
    tagset_encode(
        tags, &(Sentence){.token_count = 3, .spans = spans, .span_count = spans_from_tags(parsed, 3, spans)},
        again);
    assert_memory_equal(again, path, sizeof again);
    for (int t = 0; t < 3; t++)
        buffer_free(&names[t]);
    return true;
}

static void the_allowed_paths_are_those_that_a_scheme_can_write(void **) {
    TagSet tags = {};
    assert_int_equal(string_table_add(&tags.labels, slice_of("X"), &(int32_t){}), TAGLINE_OK);
    assert_int_equal(string_table_add(&tags.labels, slice_of("Y"), &(int32_t){}), TAGLINE_OK);
    for (tags.scheme = SCHEME_BARE; tags.scheme <= SCHEME_BMES; tags.scheme++) {
        int32_t size = tagset_size(&tags), allowed = 0;
        for (int32_t i = 0; i < size * size * size; i++)
            allowed += check_path(&tags, (int32_t[]){i % size, i / size % size, i / size / size});
        /* 3^3 ways to give each token X, Y or O; more where neighbours of one type can be told apart. */
        assert_int_equal(allowed, scheme_merges_neighbours(tags.scheme) ? 27 : 41);
    }
    string_table_free(&tags.labels);
}

static void a_paragraph_of_too_many_tokens_is_cut(void **) {
    Buffer text = {};
    for (size_t i = 0; i <= MOST_RECORD_TOKENS; i++)
        buffer_add_char(&text, "(;"[i % 2]);
    MemoryFile file = memory_file_new(buffer_slice(&text));
    static const Tokeniser FIXED_RULES;
    ReadOptions options = {.format = FORMAT_TEXT};
    ReadJob job = {.options = &options, .listener = &(Listener){}, .tokeniser = &FIXED_RULES};
    Reader reader;
    assert_int_equal(reader_open(&reader, file.path, &job), TAGLINE_OK);
    Arena arena = {};
    for (size_t seen = 0; seen < text.size; arena_reset(&arena)) {
        Document document;
        assert_int_equal(reader_next(&reader, &arena, &document, &(bool){}), TAGLINE_OK);
        assert_int_equal(document.records->offset, seen);
        assert_in_range(document.records->text.size, 1, MOST_RECORD_TOKENS / 2);
        seen += document.records->text.size;
    }
    arena_free(&arena);
    reader_close(&reader);
    memory_file_free(&file);
    buffer_free(&text);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_the_same_wherever_a_read_ends),
        cmocka_unit_test(a_long_document_comes_in_its_blocks),
        cmocka_unit_test(a_paragraph_of_too_many_tokens_is_cut),
        cmocka_unit_test(the_allowed_paths_are_those_that_a_scheme_can_write),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
