#include "nn/packing.h"

Packing packing_new(Arena *arena, const int32_t *starts, int sequences) {
    Packing packing = {.sequences = sequences, .rows = starts[sequences]};
    for (int i = 0; i < sequences; i++)
        packing.steps = MAX(packing.steps, starts[i + 1] - starts[i]);
    int32_t *longer = ARENA_ZEROS(arena, int32_t, (size_t)packing.steps + 1);
    packing.lengths = ARENA_ARRAY(arena, int32_t, (size_t)sequences);
    packing.offsets = ARENA_ZEROS(arena, int32_t, (size_t)packing.steps + 1);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        packing.positions[direction] = ARENA_ARRAY(arena, int32_t, (size_t)packing.rows);
    if (arena->failed)
        return (Packing){};

    /* A counting sort: longer[n] sequences are longer than n, so that is the next rank for one of length n.
     */
    for (int i = 0; i < sequences; i++)
        longer[starts[i + 1] - starts[i] - 1]++;
    for (int n = packing.steps - 1; n > 0; n--)
        longer[n - 1] += longer[n];
    for (int step = 0; step < packing.steps; step++)
        packing.offsets[step + 1] = packing.offsets[step] + longer[step];

    for (int i = 0; i < sequences; i++) {
        int length = starts[i + 1] - starts[i], rank = longer[length]++;
        packing.lengths[rank] = length;
        for (int step = 0; step < length; step++) {
            packing.positions[FORWARD][packing.offsets[step] + rank] = starts[i] + step;
            packing.positions[BACKWARD][packing.offsets[step] + rank] = starts[i + 1] - 1 - step;
        }
    }
    return packing;
}

const int32_t *packing_map(const Packing *packing, Arena *arena, Direction direction, const int32_t *map) {
    if (!map)
        return packing->positions[direction];
    int32_t *mapped = ARENA_ARRAY(arena, int32_t, (size_t)packing->rows);
    for (int row = 0; mapped && row < packing->rows; row++)
        mapped[row] = map[packing->positions[direction][row]];
    return mapped;
}
