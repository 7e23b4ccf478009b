#include "nn/embedding.h"

#include <math.h>

Parameter *embedding_define(Parameters *table, const char *name, int rows, int width, float norm) {
    Parameter *embedding = parameters_add(table, name, "embedding", rows, width);
    embedding->spread = norm * sqrtf(3 / (float)width);
    embedding->is_sparse = true;
    return embedding;
}

void embedding_forward(const Compute *on, const Lookup *lookup) {
    Matrix y = my_rows(on, lookup->y);
    ptrdiff_t first = my_first_row(on, lookup->y);
    if (!lookup->adds)
        on->kernels->fill(y, 0);
    if (lookup->fixed_rows)
        on->kernels->gather_add_bytes(lookup->fixed.values, lookup->fixed.scales, lookup->fixed_rows + first,
                                      y);
    on->kernels->gather_add(lookup->table->value, lookup->rows + first * lookup->per_row, lookup->per_row, y);
    dropout_apply(on, lookup->dropout, lookup->y, lookup->y);
}

void embedding_backward(const Compute *on, const Lookup *lookup, Matrix dy) {
    dropout_apply(on, lookup->dropout, dy, dy);
    on->kernels->scatter_add(my_columns(on, dy), lookup->rows, lookup->per_row,
                             my_columns(on, lookup->table->gradient));
    compute_wait(on);
}
