#include "base/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdckdint.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { SMALLEST_BLOCK = 64 << 10, HUGE_PAGE = 2 << 20, SMALLEST_ADOPTED = 4 << 20 };

struct ArenaBlock {
    ArenaBlock *older;
    size_t used, capacity;
    char bytes[];
};

/* The memory of a buffer. The list lies in the blocks. */
struct Adopted {
    Adopted *older;
    Buffer buffer;
};

/* Huge pages spare the page faults and TLB misses of large matrices. */
static void prefer_huge_pages(ArenaBlock *block) {
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)block->bytes % HUGE_PAGE;
    if (block->capacity >= skipped + HUGE_PAGE)
        madvise(block->bytes + skipped, (block->capacity - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

/* Blocks at least double, so the newest is the largest, and soon holds a whole round. */
static bool add_block(Arena *arena, size_t size) {
    size_t capacity = MAX(size, arena->newest ? 2 * arena->newest->capacity : SMALLEST_BLOCK);
    ArenaBlock *block = malloc(sizeof *block + capacity);
    if (!block)
        return false;
    *block = (ArenaBlock){.older = arena->newest, .capacity = capacity};
    prefer_huge_pages(block);
    ASAN_POISON_MEMORY_REGION(block->bytes, capacity);
    arena->newest = block;
    return true;
}

void *arena_allocate(Arena *arena, size_t count, size_t item_size, size_t alignment) {
    size_t size;
    bool too_large = ckd_mul(&size, count, item_size) || size > SIZE_MAX / 4;
    bool fits = arena->newest && size + alignment <= arena->newest->capacity - arena->newest->used;
    if (too_large || (!fits && !add_block(arena, size + alignment))) {
        arena->failed = true;
        return nullptr;
    }
    ArenaBlock *block = arena->newest;
    char *piece = block->bytes + block->used;
    piece += -(uintptr_t)piece & (alignment - 1);
    block->used = (size_t)(piece - block->bytes) + size;
    ASAN_UNPOISON_MEMORY_REGION(piece, size);
    return piece;
}

void *arena_allocate_zeros(Arena *arena, size_t count, size_t item_size, size_t alignment) {
    void *piece = arena_allocate(arena, count, item_size, alignment);
    return piece ? memset(piece, 0, count * item_size) : nullptr;
}

Slice arena_copy(Arena *arena, Slice slice) {
    char *copy = ARENA_ARRAY(arena, char, slice.size + 1);
    if (!copy)
        return (Slice){};
    if (slice.size)
        memcpy(copy, slice.data, slice.size);
    copy[slice.size] = '\0';
    return (Slice){copy, slice.size};
}

static void *adopt(Arena *arena, Buffer *buffer) {
    Adopted *adopted = ARENA_ARRAY(arena, Adopted, 1);
    if (adopted) {
        *adopted = (Adopted){arena->adopted, *buffer};
        arena->adopted = adopted;
        *buffer = (Buffer){.failed = buffer->failed};
    }
    buffer->size = 0;
    return adopted ? adopted->buffer.data : nullptr;
}

static void free_adopted(Arena *arena) {
    for (; arena->adopted; arena->adopted = arena->adopted->older)
        buffer_free(&arena->adopted->buffer);
}

void *arena_take(Arena *arena, Buffer *buffer) {
    size_t size = buffer->size;
    arena->failed |= buffer->failed;
    if (size >= SMALLEST_ADOPTED && buffer->capacity)
        return adopt(arena, buffer);
    buffer->size = 0;
    void *items = size ? arena_allocate(arena, size, 1, alignof(max_align_t)) : nullptr;
    return items ? memcpy(items, buffer->data, size) : nullptr;
}

size_t arena_size(const Arena *arena) {
    size_t size = 0;
    for (const ArenaBlock *block = arena->newest; block; block = block->older)
        size += block->used;
    for (const Adopted *adopted = arena->adopted; adopted; adopted = adopted->older)
        size += adopted->buffer.size;
    return size;
}

static void free_blocks(ArenaBlock *block) {
    while (block) {
        ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(Arena *arena) {
    arena->failed = false;
    free_adopted(arena);
    ArenaBlock *block = arena->newest;
    if (!block)
        return;
    free_blocks(block->older);
    ASAN_POISON_MEMORY_REGION(block->bytes, block->used);
    block->older = nullptr;
    block->used = 0;
}

void arena_free(Arena *arena) {
    free_adopted(arena);
    free_blocks(arena->newest);
    *arena = (Arena){};
}
