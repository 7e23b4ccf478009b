/* Our matrix product beside OpenBLAS's, in GFLOP/s on one thread, on the shapes of a training step. */
#include <cblas.h>
#include <stdio.h>
#include <time.h>

#include "kernels/compute.h"

typedef struct {
    const char *name;
    int rows, depth, columns;
    bool transpose_a, transpose_b, is_packed;
} Shape;

static const Shape SHAPES[] = {
    {"paper: recurrent step", 10, 300, 1200, false, false, true},
    {"paper: recurrent step, backward", 10, 1200, 300, false, false, true},
    {"paper: recurrent gradient", 300, 800, 1200, true, false, false},
    {"paper: softmax", 145, 300, 2208, false, false, false},
    {"paper: softmax, backward", 145, 4416, 160, false, true, false},
    {"paper: softmax gradient", 300, 145, 2208, true, false, false},
    {"paper: character projection", 800, 30, 1200, false, false, false},
    {"fast: recurrent step", 24, 128, 512, false, false, true},
    {"fast: word projection", 250, 146, 512, false, false, false},
    {"fast: word projection gradient", 146, 250, 512, true, false, false},
};

typedef struct {
    const Kernels *kernels;
    const Shape *shape;
    Matrix a, b, c;
    Panels panels;
    float *room;
} Work;

static void ours(const Work *w) {
    Product how = {.transpose_a = w->shape->transpose_a, .transpose_b = w->shape->transpose_b};
    if (w->shape->is_packed)
        w->kernels->multiply_packed(w->a, w->panels.floats, w->c, how);
    else
        w->kernels->multiply(w->a, w->b, w->c, how);
}

static void in_shorts(const Work *w) {
    Product how = {.transpose_a = w->shape->transpose_a, .transpose_b = w->shape->transpose_b};
    w->kernels->multiply_shorts(w->a, w->b, w->shape->is_packed ? w->panels.floats : nullptr, w->c, how,
                                w->room);
}

static void openblas(const Work *w) {
    cblas_sgemm(CblasRowMajor, w->shape->transpose_a ? CblasTrans : CblasNoTrans,
                w->shape->transpose_b ? CblasTrans : CblasNoTrans, w->c.rows, w->c.columns, w->shape->depth,
                1, w->a.data, w->a.stride, w->b.data, w->b.stride, 0, w->c.data, w->c.stride);
}

static double gigaflops(void (*multiply)(const Work *), const Work *work) {
    clock_t started = clock();
    double operations = 0;
    while (clock() - started < CLOCKS_PER_SEC / 5)
        for (int i = 0; i < 10; i++) {
            multiply(work);
            operations += 2.0 * work->c.rows * work->c.columns * work->shape->depth;
        }
    return operations * CLOCKS_PER_SEC / (double)(clock() - started) / 1e9;
}

static Matrix ones(Arena *arena, const Kernels *kernels, int rows, int columns, bool transpose) {
    Matrix m = transpose ? matrix_new(arena, columns, rows) : matrix_new(arena, rows, columns);
    if (m.data)
        kernels->fill(m, 1);
    return m;
}

int main() {
    const Kernels *kernels = kernels_available(0);
    openblas_set_num_threads(1);
    printf("| product | rows x depth x columns | floats (%s) | 16 bits | OpenBLAS (%s) "
           "|\n|---|---|--:|--:|--:|\n",
           kernels->name, openblas_get_corename());
    for (const Shape *s = SHAPES; s < SHAPES + COUNT_OF(SHAPES); s++) {
        Arena arena = {};
        Work work = {kernels,
                     s,
                     ones(&arena, kernels, s->rows, s->depth, s->transpose_a),
                     ones(&arena, kernels, s->depth, s->columns, s->transpose_b),
                     ones(&arena, kernels, s->rows, s->columns, false),
                     panels_new(&arena, kernels, s->depth, s->columns, false),
                     matrix_new(&arena, 1, SHORT_ROOM).data};
        if (arena.failed)
            return 1;
        kernels->pack(work.b, s->transpose_b, work.panels.floats);
        double floats = gigaflops(ours, &work);
        kernels->pack_shorts(work.b, s->transpose_b, work.panels.floats, work.room);
        printf("| %s | %d x %d x %d | %.0f | %.0f | %.0f |\n", s->name, s->rows, s->depth, s->columns, floats,
               gigaflops(in_shorts, &work), gigaflops(openblas, &work));
        arena_free(&arena);
    }
    return 0;
}
