/* The safetensors layout with a format version and a checksum: the container of models and checkpoints. */
#pragma once

#include <jansson.h>

#include "base/output.h"
#include "base/string_table.h"

typedef enum { TENSOR_F32, TENSOR_U32, TENSOR_I8, TENSOR_U8 } TensorType;

enum { ANY_SIZE = -1, TENSOR_NAME_CAPACITY = 64 };

/* Always two-dimensional, row after row. */
typedef struct {
    char name[TENSOR_NAME_CAPACITY];
    TensorType type;
    int64_t rows, columns;
    const void *data;
} Tensor;

/* Tensors on their way to a file. Their data is borrowed until then. A zeroed list is empty. */
typedef Buffer TensorList;

void tensor_list_add(TensorList *list, const char *name, TensorType type, int64_t rows, int64_t columns,
                     const void *data);

/* Adds NAME.bytes, NAME.ends and NAME.slots. */
void tensor_list_add_strings(TensorList *list, const char *name, const StringTable *table);

/* Writes the tensors and the JSON object `about`. `kind` is "model" or "checkpoint".
 * Reports a list that ran out of memory. */
Status tensor_file_write(Output *output, const char *kind, const json_t *about, const TensorList *list);

typedef struct TensorFile TensorFile;

/* Maps the file, and checks its header, kind, version, offsets and checksum. */
Status tensor_file_open(const char *path, const char *kind, TensorFile **file);

/* The same on a copy of `bytes`. `name` stands for the path in messages. */
Status tensor_file_open_bytes(const char *name, Slice bytes, const char *kind, TensorFile **file);

const char *tensor_file_path(const TensorFile *file);
Slice tensor_file_bytes(const TensorFile *file);
const json_t *tensor_file_about(const TensorFile *file);

/* Finds a tensor, and checks its type and its shape, in which ANY_SIZE matches anything.
 * Its data is aligned for its type, and lasts as long as the file is open. */
Status tensor_file_get(const TensorFile *file, const char *name, TensorType type, int64_t rows,
                       int64_t columns, Tensor *tensor);
Status tensor_file_get_strings(const TensorFile *file, const char *name, StringTable *table);

void tensor_file_close(TensorFile *file);
