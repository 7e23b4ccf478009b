/* What the steps of a corpus consist of, and so what a model of it must be given. */
#pragma once

#include <stdbool.h>

enum {
    MOST_NUMBERS = 16384, /* of a step */
    MOST_SYMBOLS = 1024,
};

/* A zeroed one stands for words alone. */
typedef struct {
    bool lacks_words; /* every token's word is empty */
    int number_count;
    bool has_symbols;
} FeatureSet;

static inline bool feature_set_is_empty(const FeatureSet *set) {
    return set->number_count == 0 && !set->has_symbols;
}
