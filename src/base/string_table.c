#include "base/string_table.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static size_t first_place(const StringTable *table, Slice string) {
    return XXH3_64bits(string.data, string.size) & (BUFFER_COUNT(&table->slots, uint32_t) - 1);
}

/* The slot that holds the string, or the empty one where it belongs. */
static uint32_t *slot_of(const StringTable *table, Slice string) {
    uint32_t *slots = BUFFER_ITEMS(&table->slots, uint32_t);
    size_t mask = BUFFER_COUNT(&table->slots, uint32_t) - 1, at = first_place(table, string);
    while (slots[at] && !slice_equal(string_table_at(table, (int32_t)slots[at] - 1), string))
        at = (at + 1) & mask;
    return &slots[at];
}

int32_t string_table_find(const StringTable *table, Slice string) {
    return table->slots.size ? (int32_t)*slot_of(table, string) - 1 : NOT_FOUND;
}

void string_table_warm(const StringTable *table, const Slice *first, size_t stride, size_t count) {
    enum { AT_ONCE = 64 };
    const uint32_t *slots = BUFFER_ITEMS(&table->slots, uint32_t),
                   *ends = BUFFER_ITEMS(&table->ends, uint32_t);
    for (size_t done = 0; table->ends.size && done < count; done += AT_ONCE) {
        size_t places[AT_ONCE], some = MIN(AT_ONCE, count - done);
        for (size_t i = 0; i < some; i++) {
            places[i] = first_place(table, *(const Slice *)((const char *)first + (done + i) * stride));
            __builtin_prefetch(&slots[places[i]]);
        }
        for (size_t i = 0; i < some; i++)
            __builtin_prefetch(&ends[places[i] = MAX(slots[places[i]], 2) - 2]);
        for (size_t i = 0; i < some; i++)
            __builtin_prefetch(table->bytes.data + ends[places[i]]);
    }
}

static Status double_slots(StringTable *table) {
    size_t size = MAX(2 * table->slots.size, 16 * sizeof(uint32_t));
    if (!buffer_extend(&table->slots, size - table->slots.size))
        return fail_memory();
    memset(table->slots.data, 0, size);
    for (int32_t id = 0; id < string_table_count(table); id++)
        *slot_of(table, string_table_at(table, id)) = (uint32_t)id + 1;
    return TAGLINE_OK;
}

Status string_table_add(StringTable *table, Slice string, int32_t *id) {
    if (2 * table->ends.size >= table->slots.size)
        TRY(double_slots(table));
    uint32_t *slot = slot_of(table, string);
    if (!*slot) {
        if (table->bytes.size + string.size > INT32_MAX)
            return fail(TAGLINE_ERROR_DATA, "more than 2 GiB of distinct strings; use less input");
        buffer_add_slice(&table->bytes, string);
        TRY(buffer_status(&table->bytes));
        BUFFER_PUSH(&table->ends, uint32_t, (uint32_t)table->bytes.size);
        TRY(buffer_status(&table->ends));
        *slot = (uint32_t)string_table_count(table);
    }
    *id = (int32_t)*slot - 1;
    return TAGLINE_OK;
}

bool string_table_view(Slice bytes, Slice ends, Slice slots, StringTable *table) {
    *table = (StringTable){buffer_borrow(bytes), buffer_borrow(ends), buffer_borrow(slots)};
    size_t count = BUFFER_COUNT(&table->ends, uint32_t), slot_count = BUFFER_COUNT(&table->slots, uint32_t);
    if (count > INT32_MAX || 2 * count > slot_count || (slot_count & (slot_count - 1)))
        return false;
    const uint32_t *end = BUFFER_ITEMS(&table->ends, uint32_t), *slot = BUFFER_ITEMS(&table->slots, uint32_t);
    uint32_t faults = count && end[count - 1] != bytes.size, used = 0;
    for (size_t i = 1; i < count; i++)
        faults |= end[i] < end[i - 1];
    for (size_t i = 0; i < slot_count; i++) {
        faults |= slot[i] > (uint32_t)count;
        used += slot[i] != 0;
    }
    return !faults && used == count;
}

void string_table_clear(StringTable *table) {
    if (table->slots.size)
        memset(table->slots.data, 0, table->slots.size);
    table->bytes.size = table->ends.size = 0;
}

void string_table_free(StringTable *table) {
    buffer_free(&table->bytes);
    buffer_free(&table->ends);
    buffer_free(&table->slots);
}

Status counter_add(Counter *counter, Slice string, size_t times) {
    int32_t id;
    TRY(string_table_add(&counter->strings, string, &id));
    if ((size_t)id == BUFFER_COUNT(&counter->counts, size_t))
        BUFFER_PUSH(&counter->counts, size_t, 0);
    TRY(buffer_status(&counter->counts));
    BUFFER_ITEMS(&counter->counts, size_t)[id] += times;
    return TAGLINE_OK;
}

size_t counter_find(const Counter *counter, Slice string) {
    int32_t id = string_table_find(&counter->strings, string);
    return id == NOT_FOUND ? 0 : counter_at(counter, id);
}

typedef struct {
    Slice string;
    size_t count;
} Counted;

static int by_bytes(const void *a, const void *b) {
    return slice_compare(((const Counted *)a)->string, ((const Counted *)b)->string);
}

static int by_falling_count(const void *a, const void *b) {
    size_t first = ((const Counted *)a)->count, second = ((const Counted *)b)->count;
    return first == second ? by_bytes(a, b) : first < second ? 1 : -1;
}

Status counter_select(const Counter *counter, size_t minimum, size_t limit, StringTable *table) {
    int32_t total = string_table_count(&counter->strings);
    Counted *kept = malloc(((size_t)total + 1) * sizeof *kept);
    if (!kept)
        return fail_memory();
    size_t count = 0;
    for (int32_t id = 0; id < total; id++)
        if (counter_at(counter, id) >= minimum)
            kept[count++] = (Counted){string_table_at(&counter->strings, id), counter_at(counter, id)};
    if (count > limit) {
        qsort(kept, count, sizeof *kept, by_falling_count);
        count = limit;
    }
    qsort(kept, count, sizeof *kept, by_bytes);
    Status status = TAGLINE_OK;
    for (size_t i = 0; i < count && status == TAGLINE_OK; i++)
        status = string_table_add(table, kept[i].string, &(int32_t){});
    free(kept);
    return status;
}

void counter_free(Counter *counter) {
    string_table_free(&counter->strings);
    buffer_free(&counter->counts);
}
