/* Threads that run the same function side by side, and share out its work by rank.
 * They live only as long as team_run(), so there is nothing to rebuild after fork(). */
#pragma once

#include "base/error.h"

typedef struct Barrier Barrier;

/* One thread's place in its team. */
typedef struct {
    int rank, size;
    Barrier *barrier;
} Team;

/* The team of a thread that works alone. */
extern const Team SOLO;

typedef struct {
    int start, end;
} Range;

/* Calls `work` on up to `size` threads, the caller's as rank 0, and returns when all have. */
void team_run(int size, void (*work)(const Team *team, void *context), void *context);

/* Returns once every member has called it. */
void team_wait(const Team *team);

/* This member's share of 0 .. count, cut at multiples of `grain`. */
Range team_share(const Team *team, int count, int grain);

/* The threads to use for `--threads`: as many as asked, or all for 0, but no more than the cores that the
 * process may use, by its affinity and its container's quota. */
int team_size_for(int asked);
