/* Features that JSON names by keys. Any record may show that a key is a number, so until all are read, a step
 * has only symbols: a key whose weight is 1 stands for itself, and any other is a KeyedNumber. */
#pragma once

#include "text/corpus.h"

/* A byte that UTF-8 never has, a slot and a float. */
typedef struct {
    char bytes[1 + sizeof(int32_t) + sizeof(float)];
} KeyedNumber;

KeyedNumber keyed_number(int32_t slot, float weight);

/* Gives every step its numbers, and leaves it its true symbols. */
Status keyed_features_settle(Corpus *corpus);
