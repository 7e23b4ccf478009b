/* Kernels on a team. Every member makes the same calls, and does its own share of each.
 * An element is always computed whole by one member, so results do not depend on the team's size. */
#pragma once

#include "kernels/kernels.h"

typedef struct {
    const Kernels *kernels;
    Team team;
    float *room;        /* [SHORT_ROOM], this member's own. With it, large products are in 16-bit integers */
    bool skips_weights; /* a backward is wanted only for the gradient of its input */
} Compute;

static inline Compute compute_solo(const Kernels *kernels) {
    return (Compute){.kernels = kernels, .team = SOLO};
}

/* This member, working without its team. */
static inline Compute compute_alone(const Compute *on) {
    Compute alone = *on;
    alone.team = SOLO;
    return alone;
}

static inline void compute_wait(const Compute *on) {
    team_wait(&on->team);
}

static inline bool compute_leads(const Compute *on) {
    return on->team.rank == 0;
}

/* Where my_rows() starts. */
static inline int my_first_row(const Compute *on, Matrix m) {
    return team_share(&on->team, m.rows, 1).start;
}

static inline Matrix my_rows(const Compute *on, Matrix m) {
    Range mine = team_share(&on->team, m.rows, 1);
    return matrix_rows(m, mine.start, mine.end - mine.start);
}

static inline Matrix my_columns(const Compute *on, Matrix m) {
    Range mine = team_share(&on->team, m.columns, LINE_FLOATS);
    return matrix_columns(m, mine.start, mine.end - mine.start);
}

/* Whether this member works on half 0 or 1 of a job, and if so, its place among those who do.
 * They cannot wait for each other. A member that is alone works on both halves. */
bool compute_half(const Compute *on, int which, Compute *half);

/* This member's share of a product: of its rows or of its columns, whichever are more. It does not wait. */
void compute_multiply(const Compute *on, Matrix a, Matrix b, Matrix c, Product how);

/* Room for a right-hand matrix [depth, columns]. */
Panels panels_new(Arena *arena, const Kernels *kernels, int depth, int columns, bool in_bytes);

/* This member's share of packing op(b) into panels.floats. It does not wait. */
void compute_pack(const Compute *on, Matrix b, bool transpose, Panels panels);

/* The whole of c = a b, from what compute_pack() left. */
void compute_multiply_packed(const Compute *on, Matrix a, Panels panels, Matrix c, Product how);
