#include <math.h>

#include "../memory_file.h"
#include "model/vectors.h"

static bool is_consistent(const Vectors *vectors) {
    size_t count = (size_t)string_table_count(&vectors->words);
    if (count == 0 || BUFFER_COUNT(&vectors->scales, float) != count ||
        vectors->values.size != count * (size_t)vectors->width)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(BUFFER_ITEMS(&vectors->scales, float)[i]))
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    MemoryFile file = memory_file_new((Slice){(const char *)data, size});
    Vectors vectors;
    if (vectors_read(file.path, 0, &(Listener){}, &vectors) == TAGLINE_OK && !is_consistent(&vectors))
        abort();
    vectors_free(&vectors);
    memory_file_free(&file);
    return 0;
}
