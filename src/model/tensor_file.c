/* A file is [header size: 8 bytes] [header: JSON] [tensors, end to end], all little-endian.
 * The header starts with OPENING and the checksum, which covers every byte that follows it. */
#include "model/tensor_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/json_load.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are used where they lie");

#define OPENING "{\"__metadata__\":{\"tagline_checksum\":\""

enum {
    FORMAT_VERSION = 1,
    HEADER_AT = sizeof(uint64_t),
    HEADER_LIMIT = 32 << 20,
    CHECKSUM_AT = HEADER_AT + sizeof OPENING - 1,
    CHECKSUM_DIGITS = 16,
    CHECKED_FROM = CHECKSUM_AT + CHECKSUM_DIGITS,
    DATA_ALIGNMENT = 64,
};

static const struct {
    const char *name;
    size_t size;
} TYPES[] = {
    [TENSOR_F32] = {"F32", 4}, [TENSOR_U32] = {"U32", 4}, [TENSOR_I8] = {"I8", 1}, [TENSOR_U8] = {"U8", 1}};

/* The tensors of a string table, in the order of its members. */
static const struct {
    const char *suffix;
    TensorType type;
} TABLE_PARTS[] = {{"bytes", TENSOR_U8}, {"ends", TENSOR_U32}, {"slots", TENSOR_U32}};

static Slice tensor_bytes(const Tensor *tensor) {
    return (Slice){tensor->data, (size_t)(tensor->rows * tensor->columns) * TYPES[tensor->type].size};
}

static void spell_checksum(uint64_t checksum, char digits[CHECKSUM_DIGITS]) {
    for (int i = CHECKSUM_DIGITS; i-- > 0; checksum >>= 4)
        digits[i] = "0123456789abcdef"[checksum & 15];
}

/* Writing */

void tensor_list_add(TensorList *list, const char *name, TensorType type, int64_t rows, int64_t columns,
                     const void *data) {
    Tensor tensor = {.type = type, .rows = rows, .columns = columns, .data = data};
    snprintf(tensor.name, sizeof tensor.name, "%s", name);
    buffer_add(list, &tensor, sizeof tensor);
}

void tensor_list_add_strings(TensorList *list, const char *name, const StringTable *table) {
    const Buffer *parts[] = {&table->bytes, &table->ends, &table->slots};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char full_name[TENSOR_NAME_CAPACITY];
        snprintf(full_name, sizeof full_name, "%s.%s", name, TABLE_PARTS[i].suffix);
        TensorType type = TABLE_PARTS[i].type;
        tensor_list_add(list, full_name, type, (int64_t)(parts[i]->size / TYPES[type].size), 1,
                        parts[i]->data);
    }
}

/* The layout allows no gaps, so wide types go first to keep every tensor aligned. */
static Status order_by_alignment(const TensorList *list, TensorList *ordered) {
    const Tensor *tensors = BUFFER_ITEMS(list, const Tensor);
    for (size_t size = sizeof(float); size > 0; size /= 2)
        for (size_t i = 0; i < BUFFER_COUNT(list, Tensor); i++)
            if (TYPES[tensors[i].type].size == size)
                buffer_add(ordered, &tensors[i], sizeof(Tensor));
    TRY(buffer_status(list));
    return buffer_status(ordered);
}

static int add_json_piece(const char *bytes, size_t size, void *out) {
    buffer_add(out, bytes, size);
    return 0;
}

static void add_json(Buffer *out, const json_t *value) {
    out->failed |= json_dump_callback(value, add_json_piece, out, JSON_COMPACT | JSON_ENCODE_ANY) != 0;
}

/* Metadata holds only strings, so `about` is encoded twice. */
static void add_json_as_string(Buffer *out, const json_t *value) {
    Buffer text = {};
    add_json(&text, value);
    json_t *string = text.failed ? nullptr : json_stringn(text.data, text.size);
    add_json(out, string);
    json_decref(string);
    buffer_free(&text);
}

/* Everything before the tensors' data, with zeros for the checksum. */
static Status build_head(Buffer *head, const char *kind, const json_t *about, const TensorList *list) {
    buffer_extend(head, HEADER_AT);
    buffer_printf(head,
                  OPENING "%0*d\",\"kind\":\"%s\",\"format_version\":\"%d\",\"about\":", CHECKSUM_DIGITS, 0,
                  kind, FORMAT_VERSION);
    add_json_as_string(head, about);
    buffer_add_char(head, '}');
    size_t offset = 0;
    for (size_t i = 0; i < BUFFER_COUNT(list, Tensor); i++) {
        const Tensor *tensor = &BUFFER_ITEMS(list, const Tensor)[i];
        size_t end = offset + tensor_bytes(tensor).size;
        buffer_printf(
            head, ",\"%s\":{\"dtype\":\"%s\",\"shape\":[%" PRId64 ",%" PRId64 "],\"data_offsets\":[%zu,%zu]}",
            tensor->name, TYPES[tensor->type].name, tensor->rows, tensor->columns, offset, end);
        offset = end;
    }
    buffer_printf(head, "}%*s", (int)(DATA_ALIGNMENT - 1 - head->size % DATA_ALIGNMENT), "");
    TRY(buffer_status(head));
    uint64_t header_size = head->size - HEADER_AT;
    memcpy(head->data, &header_size, sizeof header_size);
    if (header_size > HEADER_LIMIT)
        return fail(TAGLINE_ERROR_DATA, "the %s's description is over %d MiB; use fewer or shorter labels",
                    kind, HEADER_LIMIT >> 20);
    return TAGLINE_OK;
}

static Status fill_in_checksum(Buffer *head, const TensorList *list) {
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return fail_memory();
    XXH3_64bits_reset(state);
    XXH3_64bits_update(state, head->data + CHECKED_FROM, head->size - CHECKED_FROM);
    for (size_t i = 0; i < BUFFER_COUNT(list, Tensor); i++) {
        Slice bytes = tensor_bytes(&BUFFER_ITEMS(list, const Tensor)[i]);
        XXH3_64bits_update(state, bytes.data, bytes.size);
    }
    spell_checksum(XXH3_64bits_digest(state), head->data + CHECKSUM_AT);
    XXH3_freeState(state);
    return TAGLINE_OK;
}

static Status write_parts(Output *output, Buffer *head, const TensorList *list) {
    TRY(fill_in_checksum(head, list));
    TRY(output_drain(output, head));
    for (size_t i = 0; i < BUFFER_COUNT(list, Tensor); i++)
        TRY(output_write(output, tensor_bytes(&BUFFER_ITEMS(list, const Tensor)[i])));
    return TAGLINE_OK;
}

Status tensor_file_write(Output *output, const char *kind, const json_t *about, const TensorList *list) {
    TensorList ordered = {};
    Buffer head = {};
    Status status = order_by_alignment(list, &ordered);
    if (status == TAGLINE_OK)
        status = build_head(&head, kind, about, &ordered);
    if (status == TAGLINE_OK)
        status = write_parts(output, &head, &ordered);
    buffer_free(&head);
    buffer_free(&ordered);
    return status;
}

/* Reading */

struct TensorFile {
    Slice bytes; /* a mapping, or empty */
    Slice data;  /* the part after the header */
    json_t *header, *about;
    char path[];
};

static Status fail_damaged(const TensorFile *file, const char *sign) {
    return fail_model(file->path, "the file is damaged (%s); get a new copy or train again", sign);
}

static Status fail_cut_short(const TensorFile *file) {
    return fail_model(file->path, "the file is cut short after %zu bytes; copy or download it again",
                      file->bytes.size);
}

static const char *metadata(const TensorFile *file, const char *key) {
    const char *value =
        json_string_value(json_object_get(json_object_get(file->header, "__metadata__"), key));
    return value ? value : "";
}

/* Member `index` of the pair `key` in a tensor's entry; -1 unless it is a count. */
static int64_t count_in(const json_t *entry, const char *key, size_t index) {
    const json_t *pair = json_object_get(entry, key), *count = json_array_get(pair, index);
    return json_array_size(pair) == 2 && json_is_integer(count) ? MAX(json_integer_value(count), -1) : -1;
}

static Status parse_object(const TensorFile *file, Slice text, json_t **object) {
    TRY(json_load_slice(text, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, object, &(json_error_t){}));
    return json_is_object(*object) ? TAGLINE_OK : fail_damaged(file, "its header is not valid");
}

static Status read_header(TensorFile *file, const char *kind) {
    Slice bytes = file->bytes;
    if (bytes.size == 0)
        return fail_model(file->path, "the file is empty; give a %s that `tagline train` wrote", kind);
    if (bytes.size <= HEADER_AT ||
        memcmp(bytes.data + HEADER_AT, OPENING, MIN(bytes.size, CHECKSUM_AT) - HEADER_AT) != 0)
        return fail_model(file->path,
                          "not a tagline %s; give one that `tagline train` wrote, before any data", kind);
    uint64_t size;
    memcpy(&size, bytes.data, sizeof size);
    if (size > HEADER_LIMIT || size < CHECKED_FROM || (HEADER_AT + size) % DATA_ALIGNMENT)
        return fail_damaged(file, "its header has an impossible size");
    if (size > bytes.size - HEADER_AT)
        return fail_cut_short(file);
    file->data = slice_between(bytes, HEADER_AT + size, bytes.size);
    return parse_object(file, slice_between(bytes, HEADER_AT, HEADER_AT + size), &file->header);
}

static Status check_version(const TensorFile *file) {
    char *end;
    long version = strtol(metadata(file, "format_version"), &end, 10);
    if (*end || version < 1)
        return fail_damaged(file, "it has no format version");
    if (version > FORMAT_VERSION)
        return fail_model(file->path,
                          "written by a newer tagline (format version %ld, not %d); upgrade tagline", version,
                          FORMAT_VERSION);
    return TAGLINE_OK;
}

/* The tensors lie end to end in the header's order, and fill the file. */
static Status check_offsets(const TensorFile *file) {
    int64_t end = 0;
    for (void *at = json_object_iter(file->header); at; at = json_object_iter_next(file->header, at)) {
        if (strcmp(json_object_iter_key(at), "__metadata__") == 0)
            continue;
        const json_t *entry = json_object_iter_value(at);
        if (count_in(entry, "data_offsets", 0) != end || count_in(entry, "data_offsets", 1) < end)
            return fail_damaged(file, "its tensors overlap or leave gaps");
        end = count_in(entry, "data_offsets", 1);
    }
    if ((uint64_t)end > file->data.size)
        return fail_cut_short(file);
    return (uint64_t)end == file->data.size ? TAGLINE_OK : fail_damaged(file, "bytes follow its last tensor");
}

static Status check_file(TensorFile *file, const char *kind) {
    TRY(read_header(file, kind));
    TRY(check_version(file));
    TRY(check_offsets(file));
    char digits[CHECKSUM_DIGITS];
    spell_checksum(XXH3_64bits(file->bytes.data + CHECKED_FROM, file->bytes.size - CHECKED_FROM), digits);
    if (memcmp(digits, file->bytes.data + CHECKSUM_AT, sizeof digits) != 0)
        return fail_damaged(file, "its checksum is wrong");
    if (strcmp(metadata(file, "kind"), kind) != 0)
        return fail_model(file->path, "this is a %.20s, not a %s; give the %s that `tagline train` wrote",
                          metadata(file, "kind"), kind, kind);
    return parse_object(file, slice_of(metadata(file, "about")), &file->about);
}

/* Takes the mapping over, whatever the status. */
static Status open_mapping(const char *path, Slice mapping, const char *kind, TensorFile **opened) {
    size_t path_size = strlen(path) + 1;
    TensorFile *file = calloc(1, sizeof *file + path_size);
    if (!file) {
        munmap((void *)mapping.data, mapping.size);
        return fail_memory();
    }
    memcpy(file->path, path, path_size);
    file->bytes = mapping;
    Status status = check_file(file, kind);
    if (status == TAGLINE_OK)
        *opened = file;
    else
        tensor_file_close(file);
    return status;
}

static Status map_descriptor(const char *path, int descriptor, Slice *mapping) {
    struct stat facts;
    if (fstat(descriptor, &facts) != 0)
        return fail_io(path, "read", errno);
    if (!S_ISREG(facts.st_mode))
        return fail_model(path, "this is a %s; give a file that `tagline train` wrote",
                          S_ISDIR(facts.st_mode) ? "folder" : "pipe or a device");
    size_t size = (size_t)facts.st_size;
    void *data = size ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : nullptr;
    if (data == MAP_FAILED)
        return fail_io(path, "read", errno);
    *mapping = (Slice){data, size};
    return TAGLINE_OK;
}

Status tensor_file_open(const char *path, const char *kind, TensorFile **file) {
    *file = nullptr;
    int descriptor =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return fail_io(path, "read", errno);
    Slice mapping;
    Status status = map_descriptor(path, descriptor, &mapping);
    close(descriptor);
    return status == TAGLINE_OK ? open_mapping(path, mapping, kind, file) : status;
}

Status tensor_file_open_bytes(const char *name, Slice bytes, const char *kind, TensorFile **file) {
    *file = nullptr;
    if (bytes.size == 0)
        return open_mapping(name, (Slice){}, kind, file);
    void *copy = mmap(nullptr, bytes.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        return fail_memory();
    return open_mapping(name, (Slice){memcpy(copy, bytes.data, bytes.size), bytes.size}, kind, file);
}

const char *tensor_file_path(const TensorFile *file) {
    return file->path;
}

Slice tensor_file_bytes(const TensorFile *file) {
    return file->bytes;
}

const json_t *tensor_file_about(const TensorFile *file) {
    return file->about;
}

static bool dimension_fits(int64_t found, int64_t wanted) {
    return found >= 0 && found <= INT32_MAX && (wanted == ANY_SIZE || found == wanted);
}

Status tensor_file_get(const TensorFile *file, const char *name, TensorType type, int64_t rows,
                       int64_t columns, Tensor *tensor) {
    const json_t *entry = json_object_get(file->header, name);
    const char *type_name = json_string_value(json_object_get(entry, "dtype"));
    int64_t start = count_in(entry, "data_offsets", 0), end = count_in(entry, "data_offsets", 1);
    Tensor found = {
        .type = type, .rows = count_in(entry, "shape", 0), .columns = count_in(entry, "shape", 1)};
    if (!type_name || strcmp(type_name, TYPES[type].name) != 0 || !dimension_fits(found.rows, rows) ||
        !dimension_fits(found.columns, columns) || tensor_bytes(&found).size != (size_t)(end - start) ||
        (size_t)start % TYPES[type].size) {
        char sign[TENSOR_NAME_CAPACITY + 64];
        snprintf(sign, sizeof sign, "the tensor %s %s", name, entry ? "has the wrong shape" : "is missing");
        return fail_damaged(file, sign);
    }
    snprintf(found.name, sizeof found.name, "%s", name);
    found.data = file->data.data + start;
    *tensor = found;
    return TAGLINE_OK;
}

Status tensor_file_get_strings(const TensorFile *file, const char *name, StringTable *table) {
    Slice parts[COUNT_OF(TABLE_PARTS)];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char full_name[TENSOR_NAME_CAPACITY];
        snprintf(full_name, sizeof full_name, "%s.%s", name, TABLE_PARTS[i].suffix);
        Tensor tensor;
        TRY(tensor_file_get(file, full_name, TABLE_PARTS[i].type, ANY_SIZE, 1, &tensor));
        parts[i] = tensor_bytes(&tensor);
    }
    if (!string_table_view(parts[0], parts[1], parts[2], table))
        return fail_damaged(file, "a table of strings is inconsistent");
    return TAGLINE_OK;
}

void tensor_file_close(TensorFile *file) {
    if (!file)
        return;
    if (file->bytes.size)
        munmap((void *)file->bytes.data, file->bytes.size);
    json_decref(file->header);
    json_decref(file->about);
    free(file);
}
