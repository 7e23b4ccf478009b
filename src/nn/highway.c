#include "nn/highway.h"

#include <stdio.h>

void highway_define(Highway *stack, Parameters *table, const char *name, int width, int depth) {
    stack->depth = depth;
    for (int i = 0; i < depth; i++) {
        char layer[PARAMETER_NAME_CAPACITY];
        snprintf(layer, sizeof layer, "%.20s.highway.%d", name, i);
        stack->layers[i] = linear_define(table, layer, width, 2 * width, 2, true);
    }
}

void highway_pack(Highway *stack, const Packer *packer) {
    for (int i = 0; i < stack->depth; i++)
        linear_pack(&stack->layers[i], packer);
}

void highway_plan(const Highway *stack, Planner *planner, float dropout, Matrix x, Matrix y,
                  HighwayTape *tape) {
    tape->x = x;
    for (int i = 0; i < stack->depth; i++) {
        bool can_reuse = !planner->learns; /* only a backward needs each layer's own copy */
        tape->levels[i] = can_reuse ? x : matrix_new(planner->arena, x.rows, x.columns);
        tape->gates[i] = can_reuse && i ? tape->gates[0] : matrix_new(planner->arena, x.rows, 2 * x.columns);
    }
    tape->levels[stack->depth] = y;
    for (int i = 0; i <= stack->depth; i++)
        tape->dropouts[i] = dropout_plan(planner, dropout);
}

void highway_forward(const Compute *on, const Highway *stack, const HighwayTape *tape) {
    dropout_apply(on, tape->dropouts[0], tape->x, tape->levels[0]);
    for (int i = 0; i < stack->depth; i++) {
        Matrix x = tape->levels[i], y = tape->levels[i + 1];
        linear_forward(on, &stack->layers[i], x, tape->gates[i]);
        on->kernels->highway(my_rows(on, tape->gates[i]), my_rows(on, x), my_rows(on, y));
        dropout_apply(on, tape->dropouts[i + 1], y, y);
    }
}

void highway_backward(const Compute *on, const Highway *stack, const HighwayTape *tape, Matrix d) {
    for (int i = stack->depth - 1; i >= 0; i--) {
        dropout_apply(on, tape->dropouts[i + 1], d, d);
        on->kernels->highway_backward(my_rows(on, tape->gates[i]), my_rows(on, tape->levels[i]),
                                      my_rows(on, d));
        compute_wait(on);
        linear_backward_add(on, &stack->layers[i], tape->levels[i], tape->gates[i], d);
    }
    dropout_apply(on, tape->dropouts[0], d, d);
}
