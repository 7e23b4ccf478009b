#include "nn/linear.h"

#include <math.h>

Linear linear_define(Parameters *table, const char *name, int inputs, int outputs, int parts, bool has_bias) {
    Linear layer = {.weight = parameters_add(table, name, "weight", inputs, outputs)};
    layer.weight->spread = sqrtf(6 / ((float)inputs + (float)outputs / (float)parts));
    if (has_bias)
        layer.bias = parameters_add(table, name, "bias", 1, outputs);
    return layer;
}

void linear_pack(Linear *layer, const Packer *packer) {
    if (!layer->weight)
        return;
    Matrix weight = layer->weight->value;
    layer->panels = panels_new(packer->arena, packer->kernels, weight.rows, weight.columns, packer->in_bytes);
    if (packer->arena->failed)
        return;
    if (packer->in_bytes)
        packer->kernels->pack_bytes(weight, layer->panels);
    else
        packer->kernels->pack(weight, false, layer->panels.floats);
}

void linear_forward(const Compute *on, const Linear *layer, Matrix x, Matrix y) {
    Product how = {.bias = layer->bias ? layer->bias->value.data : nullptr};
    if (layer->panels.bytes)
        on->kernels->multiply_bytes(x, layer->panels, y, how);
    else if (layer->panels.floats)
        compute_multiply_packed(on, x, layer->panels, y, how);
    else
        compute_multiply(on, x, layer->weight->value, y, how);
    compute_wait(on);
}

/* dW = x^T dy;  db = the sum of dy's rows;  dx = dy W^T */
static void backward(const Compute *on, const Linear *layer, Matrix x, Matrix dy, Matrix dx,
                     bool accumulate) {
    if (layer->bias && !on->skips_weights)
        on->kernels->sum_rows(my_columns(on, dy), my_columns(on, layer->bias->gradient).data);
    if (!on->skips_weights)
        compute_multiply(on, x, dy, layer->weight->gradient, (Product){.transpose_a = true});
    if (dx.data)
        compute_multiply(on, dy, layer->weight->value, dx,
                         (Product){.transpose_b = true, .accumulate = accumulate});
    compute_wait(on);
}

void linear_backward(const Compute *on, const Linear *layer, Matrix x, Matrix dy, Matrix dx) {
    backward(on, layer, x, dy, dx, false);
}

void linear_backward_add(const Compute *on, const Linear *layer, Matrix x, Matrix dy, Matrix dx) {
    backward(on, layer, x, dy, dx, true);
}
