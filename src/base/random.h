/* Counter-based random numbers: a value depends on a key and an index, never on what was drawn before,
 * so neither threads nor resuming change it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* SplitMix64's output `index` for the seed `key`. The result serves as a key in turn. */
static inline uint64_t random_at(uint64_t key, uint64_t index) {
    uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

/* In [0, 1). */
static inline float random_uniform(uint64_t key, uint64_t index) {
    return (float)(random_at(key, index) >> 40) * 0x1p-24f;
}

/* Fills `order` with a permutation of 0 .. count - 1. */
static inline void random_permutation(uint64_t key, size_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t other = random_at(key, i) % (i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}
