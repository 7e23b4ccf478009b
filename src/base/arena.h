/* Memory that is handed out piece by piece and taken back all at once. A zeroed Arena is empty. */
#pragma once

#include "base/buffer.h"

typedef struct ArenaBlock ArenaBlock;
typedef struct Adopted Adopted;

typedef struct {
    ArenaBlock *newest;
    Adopted *adopted;
    bool failed; /* stays set until the next reset, so that a run of allocations needs one check */
} Arena;

/* Uninitialised room for `count` items, or null. `alignment` is a power of two. */
void *arena_allocate(Arena *arena, size_t count, size_t item_size, size_t alignment);
void *arena_allocate_zeros(Arena *arena, size_t count, size_t item_size, size_t alignment);

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type), alignof(Type)))
#define ARENA_ZEROS(arena, Type, count)                                                                      \
    ((Type *)arena_allocate_zeros(arena, count, sizeof(Type), alignof(Type)))

/* A copy with a NUL after it; its data is null without memory. */
Slice arena_copy(Arena *arena, Slice slice);

/* A buffer's items, or null if there are none. Empties the buffer, and takes on its failure.
 * Few are copied; of many, the arena takes over the buffer's memory. */
void *arena_take(Arena *arena, Buffer *buffer);

static inline Status arena_status(const Arena *arena) {
    return arena->failed ? fail_memory() : TAGLINE_OK;
}

/* The bytes that it has given out. */
size_t arena_size(const Arena *arena);

/* Takes everything back, and keeps the largest block for the next round. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
