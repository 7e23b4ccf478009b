/* The most multiply-adds a second that one core can do, from registers, as JSON. Compile with -march=native.
 */
#if defined(__AVX512BW__)
#define ISA_AVX512
#elif defined(__AVX2__)
#define ISA_AVX2
#elif defined(__aarch64__)
#define ISA_NEON
#endif
#if defined(__AVX512VNNI__) || defined(__ARM_FEATURE_DOTPROD)
#define ISA_DOT
#endif

#include <stdio.h>
#include <time.h>

#include "../../src/kernels/isa/vector.h"

enum { SUMS = 12, ROUNDS = 2000000, TRIES = 20 };

/* The compiler must take the value to be new, and to be needed. */
#if defined(__x86_64__)
#define OPAQUE(value) __asm__ volatile("" : "+x"(value))
#else
#define OPAQUE(value) __asm__ volatile("" : "+w"(value))
#endif

#define REPEAT(Type, multiply_add)                                                                           \
    Type sums[SUMS] = {}, a = {};                                                                            \
    for (int round = 0; round < ROUNDS; round++)                                                             \
        _Pragma("GCC unroll 12") for (int i = 0; i < SUMS; i++) {                                            \
            OPAQUE(a);                                                                                       \
            Type sum = multiply_add;                                                                         \
            OPAQUE(sum);                                                                                     \
            sums[i] = sum;                                                                                   \
        }

static void in_floats() {
    REPEAT(Vec, mul_add(a, a, sums[i]))
}

static void in_bytes() {
    REPEAT(Dots, dots_add(sums[i], (Ints)a, (Ints)a))
}

static double best_rate(void (*repeat)(), int per_vector) {
    double best = 0;
    for (int i = 0; i < TRIES; i++) {
        clock_t started = clock();
        repeat();
        double rate = (double)ROUNDS * SUMS * per_vector * CLOCKS_PER_SEC / (double)(clock() - started);
        best = rate > best ? rate : best;
    }
    return best;
}

int main() {
    printf("{\"float\": %.0f, \"int8\": %.0f}\n", best_rate(in_floats, LANES),
           best_rate(in_bytes, 4 * LANES));
    return 0;
}
