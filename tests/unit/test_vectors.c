#include <math.h>

#include "../memory_file.h"
#include "model/vectors.h"
#include "unit.h"

#define ADA "0.5 -0.25 0.125"
#define SINGS "-1.0 0.75 2.0"

static const float ROWS[][3] = {{0.5f, -0.25f, 0.125f}, {-1, 0.75f, 2}};

static Status read_with(Slice bytes, size_t limit, Listener listener, Vectors *vectors) {
    MemoryFile file = memory_file_new(bytes);
    Status status = vectors_read(file.path, limit, &listener, vectors);
    memory_file_free(&file);
    return status;
}

static void assert_row(const Vectors *vectors, int32_t id, const char *word, const float *row) {
    assert_int_equal(string_table_find(&vectors->words, slice_of(word)), id);
    float scale = BUFFER_ITEMS(&vectors->scales, float)[id], largest = 0;
    for (int i = 0; i < vectors->width; i++)
        largest = fmaxf(largest, fabsf(row[i]));
    for (int i = 0; i < vectors->width; i++) {
        float value = scale * BUFFER_ITEMS(&vectors->values, int8_t)[id * vectors->width + i];
        assert_true(fabsf(value - row[i]) <= largest / 253); /* half a step */
    }
}

/* The file holds ROWS under the words "ada" and `second`. */
static void assert_reads(Slice bytes, const char *second) {
    Vectors vectors;
    if (read_with(bytes, 0, (Listener){}, &vectors) != TAGLINE_OK)
        fail_msg("%s", error_message());
    assert_int_equal(vectors.width, 3);
    assert_int_equal(string_table_count(&vectors.words), 2);
    assert_int_equal(vectors.values.size, 6);
    assert_row(&vectors, 0, "ada", ROWS[0]);
    assert_row(&vectors, 1, second, ROWS[1]);
    vectors_free(&vectors);
}

static void assert_refused(Slice bytes, const char *place, const char *cause) {
    Vectors vectors;
    assert_int_equal(read_with(bytes, 0, (Listener){}, &vectors), TAGLINE_ERROR_DATA);
    if (!strstr(error_message(), place) || !strstr(error_message(), cause))
        fail_msg("'%s' lacks '%s' or '%s'", error_message(), place, cause);
    vectors_free(&vectors);
}

static Buffer binary_file(const char *second, const float *first_row, const char *row_end) {
    Buffer file = {};
    buffer_add_string(&file, "2 3\nada ");
    buffer_add(&file, first_row, sizeof ROWS[0]);
    buffer_printf(&file, "%s%s ", row_end, second);
    buffer_add(&file, ROWS[1], sizeof ROWS[1]);
    buffer_add_string(&file, row_end);
    return file;
}

static void text_files_read_alike(void **) {
    const char *files[] = {
        "ada " ADA "\nsings " SINGS "\n",
        "ada " ADA "\nsings " SINGS,
        "2 3\nada " ADA " \nsings " SINGS " \n",
        "\xEF\xBB\xBF"
        "2 3\r\nada " ADA "\r\nsings " SINGS "\r\n\r\n",
        "2 3\rada " ADA "\rsings " SINGS "\r",
        "\nada\t0.5\t-0.25\t0.125\n \n  sings  -1.0  0.75  2.0\n",
        "ada 5e-1 -.25 +1.250000000000000000e-01\nsings -1 00.75 2.\n",
        "ada 0.50000000000000000000001 -0.25000000000000000 0.125\nsings " SINGS "\n",
        "ada " ADA "\nada 9.0 9.0 9.0\nsings " SINGS "\n",
        "3 3\nada " ADA "\nsings " SINGS "\nada 9.0 9.0 9.0\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_reads(slice_of(files[i]), "sings");
}

static void words_are_kept_whole(void **) {
    const char *words[] = {". . .", "New York", "Apollo 11", "\xC2\xA0", "1999",
                           "-0.5",  "nan",      "#",         "\xE4\xB8", ""};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Buffer file = {};
        buffer_printf(&file, "ada " ADA "\n%s " SINGS "\n", words[i]);
        assert_reads(buffer_slice(&file), words[i]);
        buffer_free(&file);
    }
    assert_reads(slice_of("ada " ADA "\nZoe\xCC\x88 " SINGS "\nZo\xC3\xAB " ADA "\n"), "Zo\xC3\xAB");
}

static void the_first_word_may_be_odd_too(void **) {
    const char *words[] = {". . .", "New York", "1999", "\xE4\xB8", ""};
    for (size_t i = 0; i < 2 * COUNT_OF(words); i++) {
        Buffer file = {};
        buffer_printf(&file, "%s%s " ADA "\nsings " SINGS "\n", i % 2 ? "2 3\n" : "", words[i / 2]);
        Vectors vectors;
        assert_int_equal(read_with(buffer_slice(&file), 0, (Listener){}, &vectors), TAGLINE_OK);
        assert_int_equal(vectors.width, 3);
        assert_row(&vectors, 0, words[i / 2], ROWS[0]);
        vectors_free(&vectors);
        buffer_free(&file);
    }
}

static void binary_rows_need_no_newline(void **) {
    for (int i = 0; i < 4; i++) {
        const char *word = i / 2 ? "\xE4\xB8" : "sings";
        Buffer file = binary_file(word, ROWS[0], i % 2 ? "\n" : "");
        assert_reads(buffer_slice(&file), word);
        buffer_free(&file);
    }
}

static void binary_numbers_may_look_like_text(void **) {
    for (uint32_t low_bytes = 0; low_bytes < 0x10000; low_bytes += 0x101) {
        float row[3];
        uint32_t bits[] = {0x3F350000 | low_bytes, 0x3E0A2031, 0xBE0D0A20};
        memcpy(row, bits, sizeof row);
        Buffer file = binary_file("sings", row, "");
        Vectors vectors;
        assert_int_equal(read_with(buffer_slice(&file), 0, (Listener){}, &vectors), TAGLINE_OK);
        assert_row(&vectors, 0, "ada", row);
        assert_row(&vectors, 1, "sings", ROWS[1]);
        vectors_free(&vectors);
        buffer_free(&file);
    }
}

static void faults_name_their_line(void **) {
    const char *cases[][3] = {
        {"", ": ", "no word vectors"},
        {"0 3\n", ": ", "no word vectors"},
        {"Ada B-PER\n", ":1:", "give word vectors"},
        {"ada 0,5 0,25\n", ":1:", "give word vectors"},
        {"1 5000\n", ":1:", "1 to 4096"},
        {"2 3\nada " ADA "\nsings 0.4", ":3:", "3 numbers, but found 1"},
        {"2 3\nada 0.4\nsings " SINGS, ":2:", "3 numbers, but found 1"},
        {"3 3\nada " ADA "\nsings " SINGS "\n", ":4:", "cut short after 2"},
        {"1 3\nada " ADA "\nsings " SINGS "\n", ":4:", "holds 2"},
        {"2 2\nada " ADA "\nsings " SINGS "\n", ":2:", "2 numbers, but found 3"},
        {"ada " ADA "\n\nsings 0.1 " SINGS, ":3:", "3 numbers, but found 4"},
        {"ada 1 2 3\nsings 1 2 3 4", ":2:", "3 numbers, but found 4"},
        {"ada " ADA "\n" SINGS, ":2:", "3 numbers, but found 2"},
        {"ada " ADA "\nsings", ":2:", "3 numbers, but found 0"},
        {"ada " ADA "\nsings 0.1 0.2 -", ":2:", "'-'"},
        {"ada 0.1 NaN 0.3\n", ":1:", "'NaN'"},
        {"ada " ADA "\nsings 0.1 0.2 -inf", ":2:", "'-inf'"},
        {"ada " ADA "\nsings 0.1 1e39 0.3", ":2:", "'1e39'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(slice_of(cases[i][0]), cases[i][1], cases[i][2]);
}

static void damaged_binary_files_are_refused(void **) {
    Buffer file = binary_file("sings", ROWS[0], "");
    for (size_t size = strlen("2 3\n"); size < file.size; size++)
        assert_refused((Slice){file.data, size}, ":", "cut short");
    buffer_free(&file);
    file = binary_file("sings", (float[]){0.5f, NAN, 1}, "");
    assert_refused(buffer_slice(&file), ":2:", "NaN");
    buffer_free(&file);
}

static void a_limit_stops_the_reading(void **) {
    Vectors vectors;
    Slice file = slice_of("9 3\nada " ADA "\nada " ADA "\nzero 0 0 1e-44\nnever read");
    assert_int_equal(read_with(file, 2, (Listener){}, &vectors), TAGLINE_OK);
    assert_int_equal(string_table_count(&vectors.words), 2);
    assert_row(&vectors, 1, "zero", (float[]){0, 0, 0});
    vectors_free(&vectors);
}

static bool stop_past_half(const tagline_event *event, void *) {
    return event->fraction < 0.5;
}

static void the_listener_can_stop_it(void **) {
    Buffer file = {};
    buffer_add_string(&file, "5000 3\n");
    for (int i = 0; i < 5000; i++)
        buffer_printf(&file, "word%d " ADA "\n", i);
    Vectors vectors;
    assert_int_equal(read_with(buffer_slice(&file), 0, (Listener){stop_past_half, nullptr}, &vectors),
                     TAGLINE_STOPPED);
    assert_in_range(string_table_count(&vectors.words), 2500, 4000);
    vectors_free(&vectors);
    buffer_free(&file);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_files_read_alike),
        cmocka_unit_test(words_are_kept_whole),
        cmocka_unit_test(the_first_word_may_be_odd_too),
        cmocka_unit_test(binary_rows_need_no_newline),
        cmocka_unit_test(binary_numbers_may_look_like_text),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(damaged_binary_files_are_refused),
        cmocka_unit_test(a_limit_stops_the_reading),
        cmocka_unit_test(the_listener_can_stop_it),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
