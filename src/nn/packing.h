/* Sequences of different lengths, batched without padding.
 * They are ranked longest first, so those still running at a step are always the first few ranks.
 * Packed row offsets[step] + rank stands for that step of that sequence. */
#pragma once

#include "kernels/matrix.h"

typedef enum { FORWARD, BACKWARD, DIRECTIONS } Direction;

typedef struct {
    int sequences, steps, rows;
    int32_t *lengths;               /* [sequences], by rank */
    int32_t *offsets;               /* [steps + 1] */
    int32_t *positions[DIRECTIONS]; /* [rows]: where each packed row is in the sequences laid end to end */
} Packing;

/* Sequence i is positions starts[i] .. starts[i + 1], and is not empty. Without memory, it is all zeros. */
Packing packing_new(Arena *arena, const int32_t *starts, int sequences);

/* map[position] for each packed row, or the position itself if `map` is null. */
const int32_t *packing_map(const Packing *packing, Arena *arena, Direction direction, const int32_t *map);

/* How many of `ranks` are still running at `step`. */
static inline int packing_running(const Packing *packing, int step, Range ranks) {
    return MIN(packing->offsets[step + 1] - packing->offsets[step], ranks.end) - ranks.start;
}
