#include "nn/parameters.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/random.h"

Parameter *parameters_add(Parameters *table, const char *layer, const char *part, int rows, int columns) {
    Parameter *parameter = &table->items[table->count++];
    Matrix shape = {nullptr, rows, columns, columns};
    *parameter = (Parameter){.value = shape, .gradient = shape, .offset = table->size};
    snprintf(parameter->name, sizeof parameter->name, "%.35s.%.11s", layer, part);
    table->size += (parameter_size(parameter) + LINE_FLOATS - 1) / LINE_FLOATS * LINE_FLOATS;
    return parameter;
}

void parameters_bind(Parameters *table, float *values, float *gradients) {
    for (Parameter *parameter = table->items; parameter < table->items + table->count; parameter++) {
        parameter->value.data = values + parameter->offset;
        parameter->gradient.data = gradients ? gradients + parameter->offset : nullptr;
    }
}

static void initialise(const Parameter *parameter, uint64_t key) {
    enum { GATES = 4, FORGET_GATE = 1 };
    size_t units = (size_t)parameter->forget_units;
    for (size_t i = 0; i < parameter_size(parameter); i++) {
        bool is_forget_gate = units && i / units % GATES == FORGET_GATE;
        parameter->value.data[i] =
            (float)is_forget_gate + parameter->spread * (2 * random_uniform(key, i) - 1);
    }
}

void parameters_initialise(const Parameters *table, uint64_t key) {
    for (int i = 0; i < table->count; i++)
        initialise(&table->items[i], random_at(key, (uint64_t)i));
}

bool parameters_are_finite(const Parameters *table) {
    unsigned faults = 0;
    for (const Parameter *parameter = table->items; parameter < table->items + table->count; parameter++)
        for (size_t i = 0; i < parameter_size(parameter); i++)
            faults |= !(fabsf(parameter->value.data[i]) <= FLT_MAX);
    return !faults;
}

const Parameter *parameters_find(const Parameters *table, const char *name) {
    for (int i = 0; i < table->count; i++)
        if (strcmp(table->items[i].name, name) == 0)
            return &table->items[i];
    return nullptr;
}
