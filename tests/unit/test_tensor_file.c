#include <xxhash.h>

#include "../memory_file.h"
#include "model/tensor_file.h"
#include "unit.h"

static const int8_t BYTES[] = {1, -2, 3};
static const float WEIGHTS[] = {0.5f, -1, 2, 3, 4, 1e-9f};

static int collect(const char *bytes, size_t size, void *file) {
    buffer_add(file, bytes, size);
    return 0;
}

static Buffer small_file(const char *kind) {
    StringTable words = {}, none = {};
    assert_int_equal(string_table_add(&words, slice_of("ada"), &(int32_t){}), TAGLINE_OK);
    assert_int_equal(string_table_add(&words, slice_of("Zo\xC3\xAB"), &(int32_t){}), TAGLINE_OK);
    TensorList list = {};
    tensor_list_add(&list, "bytes", TENSOR_I8, 1, 3, BYTES);
    tensor_list_add(&list, "weights", TENSOR_F32, 2, 3, WEIGHTS);
    tensor_list_add_strings(&list, "words", &words);
    tensor_list_add_strings(&list, "none", &none);
    json_t *about = json_pack("{s:s}", "label", "\"\\\n\xC3\xA9");

    Buffer file = {};
    Output output;
    assert_int_equal(output_open(&output, (Destination){.write = collect, .context = &file}), TAGLINE_OK);
    assert_int_equal(output_close(&output, tensor_file_write(&output, kind, about, &list)), TAGLINE_OK);
    json_decref(about);
    buffer_free(&list);
    string_table_free(&words);
    return file;
}

/* Overwrites the first `old` and repairs the checksum, as the author of a hostile file would. */
static Buffer forged_file(const char *old, const char *replacement) {
    Buffer file = small_file("model");
    char *at = memmem(file.data, file.size, old, strlen(old)), digits[17];
    assert_non_null(at);
    memcpy(at, replacement, strlen(old));
    char *checked = strstr(file.data + 8, "\",\"kind\"");
    snprintf(digits, sizeof digits, "%016llx",
             (unsigned long long)XXH3_64bits(checked, (size_t)(file.data + file.size - checked)));
    memcpy(checked - 16, digits, 16);
    return file;
}

static void assert_message(const char *cause) {
    if (!strstr(error_message(), cause))
        fail_msg("'%s' lacks '%s'", error_message(), cause);
}

static void assert_refused(Slice bytes, const char *cause) {
    TensorFile *file;
    assert_int_equal(tensor_file_open_bytes("m", bytes, "model", &file), TAGLINE_ERROR_MODEL);
    assert_null(file);
    assert_message(cause);
}

static void what_is_written_is_read(void **) {
    Buffer bytes = small_file("model"), again = small_file("model");
    MemoryFile stored = memory_file_new(buffer_slice(&bytes));
    TensorFile *file;
    assert_int_equal(tensor_file_open(stored.path, "model", &file), TAGLINE_OK);
    assert_true(slice_equal(tensor_file_bytes(file), buffer_slice(&again)));
    assert_string_equal(json_string_value(json_object_get(tensor_file_about(file), "label")),
                        "\"\\\n\xC3\xA9");

    Tensor tensor;
    assert_int_equal(tensor_file_get(file, "weights", TENSOR_F32, ANY_SIZE, 3, &tensor), TAGLINE_OK);
    assert_int_equal(tensor.rows, 2);
    assert_int_equal((uintptr_t)tensor.data % sizeof(float), 0);
    assert_memory_equal(tensor.data, WEIGHTS, sizeof WEIGHTS);
    assert_int_equal(tensor_file_get(file, "bytes", TENSOR_I8, 1, 3, &tensor), TAGLINE_OK);
    assert_memory_equal(tensor.data, BYTES, sizeof BYTES);
    StringTable table;
    assert_int_equal(tensor_file_get_strings(file, "words", &table), TAGLINE_OK);
    assert_int_equal(string_table_find(&table, slice_of("Zo\xC3\xAB")), 1);
    assert_int_equal(tensor_file_get_strings(file, "none", &table), TAGLINE_OK);
    assert_int_equal(string_table_count(&table), 0);

    assert_int_equal(tensor_file_get(file, "weights", TENSOR_F32, 3, 2, &tensor), TAGLINE_ERROR_MODEL);
    assert_int_equal(tensor_file_get(file, "weights", TENSOR_U32, 2, 3, &tensor), TAGLINE_ERROR_MODEL);
    assert_int_equal(tensor_file_get(file, "absent", TENSOR_F32, 2, 3, &tensor), TAGLINE_ERROR_MODEL);
    assert_message("absent is missing");
    tensor_file_close(file);
    memory_file_free(&stored);
    buffer_free(&bytes);
    buffer_free(&again);
}

static void every_truncation_is_refused(void **) {
    Buffer file = small_file("model");
    for (size_t size = 0; size < file.size; size++)
        assert_refused((Slice){file.data, size}, size == 0   ? "empty"
                                                 : size <= 8 ? "not a tagline"
                                                             : "cut short");
    buffer_add_char(&file, '\n');
    assert_refused(buffer_slice(&file), "damaged");
    buffer_free(&file);
}

static void every_flipped_bit_is_refused(void **) {
    Buffer file = small_file("model");
    uint8_t *bytes = BUFFER_ITEMS(&file, uint8_t);
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_refused(buffer_slice(&file), bit / 8 == file.size - 1 ? "checksum" : "m: ");
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    buffer_free(&file);
}

static void other_files_are_told_apart(void **) {
    assert_refused(slice_of("Ada B-PER\nLovelace I-PER\n"), "not a tagline model");
    Buffer checkpoint = small_file("checkpoint"), newer = forged_file("version\":\"1", "version\":\"2");
    assert_refused(buffer_slice(&checkpoint), "a checkpoint, not a model");
    assert_refused(buffer_slice(&newer), "newer");
    TensorFile *file;
    assert_int_equal(tensor_file_open(".", "model", &file), TAGLINE_ERROR_MODEL);
    assert_message("folder");
    assert_int_equal(tensor_file_open("no such file", "model", &file), TAGLINE_ERROR_IO);
    buffer_free(&checkpoint);
    buffer_free(&newer);
}

static void a_right_checksum_earns_no_trust(void **) {
    const char *headers[][2] = {{"[0,24]", "[4,24]"},
                                {"[0,24]", "[0,99]"},
                                {"[0,24]", "[0,-1]"},
                                {"[0,24]", "\"0,24\""},
                                {"\"about\"", "\"abort\""}};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        Buffer forged = forged_file(headers[i][0], headers[i][1]);
        assert_refused(buffer_slice(&forged), "damaged");
        buffer_free(&forged);
    }
    const char *shapes[] = {"[9,3]", "[2,0]", "[600]", "false"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Buffer forged = forged_file("[2,3]", shapes[i]);
        TensorFile *file;
        assert_int_equal(tensor_file_open_bytes("m", buffer_slice(&forged), "model", &file), TAGLINE_OK);
        assert_int_equal(tensor_file_get(file, "weights", TENSOR_F32, ANY_SIZE, ANY_SIZE, &(Tensor){}),
                         TAGLINE_ERROR_MODEL);
        tensor_file_close(file);
        buffer_free(&forged);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read),         cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(every_flipped_bit_is_refused),    cmocka_unit_test(other_files_are_told_apart),
        cmocka_unit_test(a_right_checksum_earns_no_trust),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
