/* Growing bytes. A zeroed Buffer is empty. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

typedef struct {
    char *data;
    size_t size, capacity;
    bool failed; /* stays set, so that a run of appends needs one check */
} Buffer;

bool buffer_grow(Buffer *buffer, size_t extra);

/* Adds `size` uninitialised bytes and returns them, or null. */
static inline void *buffer_extend(Buffer *buffer, size_t size) {
    if (size >= buffer->capacity - buffer->size && !buffer_grow(buffer, size))
        return nullptr;
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
    void *room = buffer_extend(buffer, size);
    if (room && size)
        memcpy(room, bytes, size);
}

static inline void buffer_add_slice(Buffer *buffer, Slice slice) {
    buffer_add(buffer, slice.data, slice.size);
}

static inline void buffer_add_string(Buffer *buffer, const char *string) {
    buffer_add(buffer, string, strlen(string));
}

static inline void buffer_add_char(Buffer *buffer, char byte) {
    buffer_add(buffer, &byte, 1);
}

PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);

/* A buffer also serves as a growing array of one type. */
#define BUFFER_PUSH(buffer, Type, ...) buffer_add(buffer, (Type[]){__VA_ARGS__}, sizeof(Type))
#define BUFFER_ITEMS(buffer, Type) ((Type *)(void *)(buffer)->data)
#define BUFFER_COUNT(buffer, Type) ((buffer)->size / sizeof(Type))

static inline Slice buffer_slice(const Buffer *buffer) {
    return (Slice){buffer->data ? buffer->data : "", buffer->size};
}

static inline Status buffer_status(const Buffer *buffer) {
    return buffer->failed ? fail_memory() : TAGLINE_OK;
}

/* A read-only buffer over others' bytes. It has no capacity, and freeing it leaves them alone. */
static inline Buffer buffer_borrow(Slice slice) {
    return (Buffer){.data = (char *)slice.data, .size = slice.size};
}

void buffer_free(Buffer *buffer);
