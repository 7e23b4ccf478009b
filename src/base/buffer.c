#include "base/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

bool buffer_grow(Buffer *buffer, size_t extra) {
    size_t capacity = MAX(2 * buffer->capacity, buffer->size + extra + 64);
    char *data = extra < SIZE_MAX / 4 ? realloc(buffer->data, capacity) : nullptr;
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments);
    va_end(arguments);
    char *room = buffer_extend(buffer, size); /* always leaves a spare byte, which takes the NUL */
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, size + 1, format, arguments);
    va_end(arguments);
}

void buffer_free(Buffer *buffer) {
    if (buffer->capacity)
        free(buffer->data);
    *buffer = (Buffer){};
}
