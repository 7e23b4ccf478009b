/* The small vector type that every kernel is written over: all that differs between instruction sets.
 *
 * Vec and Ints have LANES lanes and the usual operators. `_part` moves only the first `count` lanes.
 * dots_add(sums, a, b) multiplies each lane's four bytes of `a` (0 to 127) by those of `b` (signed), and adds
 * them to `sums`. Without a dot instruction it keeps two 16-bit sums a lane, which dots_widen() joins.
 * pairs_add(sums, a, b) does the same for two signed 16-bit numbers a lane. */
#pragma once

#include <stdint.h>
#include <string.h>

#define INLINE [[gnu::always_inline]] static inline
#ifndef UNROLLED     /* emulated builds leave it empty, to compile quickly */
#ifdef UNROLLS_FULLY /* see kernels.cmake */
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 8")
#endif
#endif

#if defined(ISA_AVX512)
enum { LANES = 16, TILE_VECTORS = 4 };
#elif defined(ISA_AVX2)
enum { LANES = 8, TILE_VECTORS = 2 };
#elif defined(ISA_NEON)
enum { LANES = 4, TILE_VECTORS = 4 };
#else
enum { LANES = 4, TILE_VECTORS = 2 };
#define ISA_DOT /* in plain C */
#endif

typedef float Vec __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));
#ifdef ISA_DOT
typedef Ints Dots;
#else
typedef uint16_t Dots __attribute__((vector_size(4 * LANES)));
#endif

INLINE Vec splat(float x) {
    return x - (Vec){};
}

INLINE Vec load(const void *from) {
    Vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void store(void *to, Vec v) {
    memcpy(to, &v, sizeof v);
}

INLINE Ints lane_numbers() {
    static const int32_t NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (Ints)load(NUMBERS);
}

INLINE Vec choose(Ints condition, Vec yes, Vec no) {
    return (Vec)((condition & (Ints)yes) | (~condition & (Ints)no));
}

/* clang-format off */
#if defined(ISA_AVX512)
#include <immintrin.h>
INLINE __mmask16 first_lanes(int count) { return (__mmask16)((1u << count) - 1); }
INLINE Vec load_part(const float *from, int count) { return _mm512_maskz_loadu_ps(first_lanes(count), from); }
INLINE void store_part(float *to, Vec v, int count) { _mm512_mask_storeu_ps(to, first_lanes(count), v); }
INLINE Vec mul_add(Vec a, Vec b, Vec c) { return _mm512_fmadd_ps(a, b, c); }
INLINE Vec larger(Vec a, Vec b) { return _mm512_max_ps(a, b); }
INLINE Vec smaller(Vec a, Vec b) { return _mm512_min_ps(a, b); }
INLINE Vec root(Vec v) { return _mm512_sqrt_ps(v); }
INLINE float lanes_max(Vec v) { return _mm512_reduce_max_ps(v); }
INLINE void store_bytes(uint8_t *to, Ints v) { _mm_storeu_si128((void *)to, _mm512_cvtepi32_epi8((__m512i)v)); }
#ifdef ISA_DOT
INLINE Dots dots_add(Dots sums, Ints a, Ints b) { return (Ints)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)a, (__m512i)b); }
INLINE Ints pairs_add(Ints sums, Ints a, Ints b) { return (Ints)_mm512_dpwssd_epi32((__m512i)sums, (__m512i)a, (__m512i)b); }
#else
INLINE Ints pairs_add(Ints sums, Ints a, Ints b) { return sums + (Ints)_mm512_madd_epi16((__m512i)a, (__m512i)b); }
INLINE Dots dots_add(Dots sums, Ints a, Ints b) { return sums + (Dots)_mm512_maddubs_epi16((__m512i)a, (__m512i)b); }
INLINE Ints dots_widen(Dots sums) { return (Ints)_mm512_madd_epi16((__m512i)sums, _mm512_set1_epi16(1)); }
#endif

#elif defined(ISA_AVX2)
#include <immintrin.h>
INLINE __m256i first_lanes(int count) { return (__m256i)(lane_numbers() < count); }
INLINE Vec load_part(const float *from, int count) { return _mm256_maskload_ps(from, first_lanes(count)); }
INLINE void store_part(float *to, Vec v, int count) { _mm256_maskstore_ps(to, first_lanes(count), v); }
INLINE Vec mul_add(Vec a, Vec b, Vec c) { return _mm256_fmadd_ps(a, b, c); }
INLINE Vec larger(Vec a, Vec b) { return _mm256_max_ps(a, b); }
INLINE Vec smaller(Vec a, Vec b) { return _mm256_min_ps(a, b); }
INLINE Vec root(Vec v) { return _mm256_sqrt_ps(v); }
INLINE float lanes_max(Vec v) {
    v = larger(v, _mm256_permute2f128_ps(v, v, 1));
    v = larger(v, _mm256_permute_ps(v, 0x4E));
    return larger(v, _mm256_permute_ps(v, 0xB1))[0];
}
INLINE void store_bytes(uint8_t *to, Ints v) {
    __m256i low = _mm256_shuffle_epi8((__m256i)v, _mm256_set1_epi32(0x0C080400));
    _mm_storel_epi64((void *)to, _mm_unpacklo_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1)));
}
INLINE Dots dots_add(Dots sums, Ints a, Ints b) { return sums + (Dots)_mm256_maddubs_epi16((__m256i)a, (__m256i)b); }
INLINE Ints dots_widen(Dots sums) { return (Ints)_mm256_madd_epi16((__m256i)sums, _mm256_set1_epi16(1)); }
INLINE Ints pairs_add(Ints sums, Ints a, Ints b) { return sums + (Ints)_mm256_madd_epi16((__m256i)a, (__m256i)b); }

#else /* four lanes, without masks */
INLINE Ints pairs_add(Ints sums, Ints a, Ints b) { return sums + ((Ints)((Bits)a << 16) >> 16) * ((Ints)((Bits)b << 16) >> 16) + (a >> 16) * (b >> 16); }
INLINE Vec load_part(const float *from, int count) { return (Vec){count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0}; }
INLINE void store_part(float *to, Vec v, int count) { for (int i = 0; i < LANES; i++) if (i < count) to[i] = v[i]; }
INLINE void store_bytes(uint8_t *to, Ints v) { for (int i = 0; i < LANES; i++) to[i] = (uint8_t)v[i]; }

#if defined(ISA_NEON)
#include <arm_neon.h>
INLINE Vec mul_add(Vec a, Vec b, Vec c) { return vfmaq_f32(c, a, b); }
INLINE Vec larger(Vec a, Vec b) { return vmaxq_f32(a, b); }
INLINE Vec smaller(Vec a, Vec b) { return vminq_f32(a, b); }
INLINE Vec root(Vec v) { return vsqrtq_f32(v); }
INLINE float lanes_max(Vec v) { return vmaxvq_f32(v); }
#ifdef ISA_DOT
INLINE Dots dots_add(Dots sums, Ints a, Ints b) { return vdotq_s32(sums, (int8x16_t)a, (int8x16_t)b); }
#else
INLINE Dots dots_add(Dots sums, Ints a, Ints b) {
    int16x8_t low = vmull_s8(vget_low_s8((int8x16_t)a), vget_low_s8((int8x16_t)b));
    return sums + (Dots)vpaddq_s16(low, vmull_high_s8((int8x16_t)a, (int8x16_t)b));
}
INLINE Ints dots_widen(Dots sums) { return vpaddlq_s16((int16x8_t)sums); }
#endif

#else /* portable */
#include <math.h>
INLINE Vec mul_add(Vec a, Vec b, Vec c) { return a * b + c; }
INLINE Vec larger(Vec a, Vec b) { return choose(a > b, a, b); }
INLINE Vec smaller(Vec a, Vec b) { return choose(a < b, a, b); }
INLINE Vec root(Vec v) { return (Vec){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])}; }
INLINE float lanes_max(Vec v) { return fmaxf(fmaxf(v[0], v[1]), fmaxf(v[2], v[3])); }
INLINE Dots dots_add(Dots sums, Ints a, Ints b) {
    for (int shift = 0; shift < 32; shift += 8)
        sums += ((Ints)((Bits)a << shift) >> 24) * ((Ints)((Bits)b << shift) >> 24);
    return sums;
}
#endif
#endif

#ifdef ISA_DOT
INLINE Ints dots_widen(Dots sums) { return sums; }
#endif
/* clang-format on */

/* Steps through `count` floats a vector at a time; `n` is the number of lanes in use at `at`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `at` and `n` are names that it declares */
#define FOR_VECTORS(at, n, count)                                                                            \
    for (int at = 0, n; (n = (count) - at < LANES ? (count) - at : LANES) > 0; at += LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Lanes past `n` read as zero, and are not written. */
INLINE Vec load_n(const float *from, int n) {
    return __builtin_expect(n >= LANES, 1) ? load(from) : load_part(from, n);
}

INLINE void store_n(float *to, Vec v, int n) {
    if (__builtin_expect(n >= LANES, 1))
        store(to, v);
    else
        store_part(to, v, n);
}

/* Four bytes in every lane. Zen's float broadcast is a plain load, but its integer one takes an arithmetic
 * port. */
INLINE Ints splat_bytes(const uint8_t *from) {
#ifdef ISA_AVX2
    return (Ints)_mm256_broadcast_ss((const float *)from);
#else
    int32_t quad;
    memcpy(&quad, from, sizeof quad);
    return quad + (Ints){};
#endif
}

typedef float Quad __attribute__((vector_size(16)));

/* Lane i is the sum of lanes i, i + 4, and so on. */
INLINE Quad quads_sum(Vec v) {
    Quad quads[LANES / 4];
    memcpy(quads, &v, sizeof v);
    for (int i = 1; i < LANES / 4; i++)
        quads[0] += quads[i];
    return quads[0];
}

INLINE float lanes_sum(Vec v) {
    Quad sums = quads_sum(v);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

INLINE Vec magnitude(Vec v) {
    return (Vec)((Ints)v & INT32_MAX);
}

/* Adding this to a small float leaves its nearest integer in the low bits. */
static constexpr float ROUNDER = 0x1.8p23f;

/* 2^x = 2^round(x) * p(x - round(x)), where p is a minimax polynomial, good to 1e-7. NaN stays NaN. */
INLINE Vec power_of_two(Vec x) {
    x = smaller(splat(120), larger(splat(-120), x));
    Vec rounded = x + ROUNDER, r = x - (rounded - ROUNDER);
    Vec p = mul_add(splat(0.00132647273f), r, splat(0.00967151305f));
    p = mul_add(p, r, splat(0.0555073375f));
    p = mul_add(p, r, splat(0.240222421f));
    p = mul_add(p, r, splat(0.693146978f));
    p = mul_add(p, r, splat(1));
    return p * (Vec)(((Bits)rounded + 127) << 23);
}

static constexpr float LOG2_E = 1.44269504f;

INLINE Vec exponential(Vec x) {
    return power_of_two(x * LOG2_E);
}

typedef enum { TANH, SIGMOID } Squash;

/* tanh(x) = x p(x^2) / q(x^2), a minimax ratio that is good to 4e-6, and sigmoid(x) = (1 + tanh(x / 2)) / 2.
 * Up to four vectors go through each stage together, since one alone would mostly wait for itself. */
INLINE void squash(Vec *x, const Squash *kinds, int count) {
    static const float P[] = {0.999997227f, 0.123533413f, 0.00232318199f, 4.15420914e-6f};
    static const float Q[] = {1, 0.456856829f, 0.0212858949f, 0.000147429366f};
    Vec square[4], p[4], q[4];
    UNROLLED for (int i = 0; i < count; i++) {
        x[i] = smaller(splat(6.6f), larger(splat(-6.6f), kinds[i] == SIGMOID ? x[i] * 0.5f : x[i]));
        square[i] = x[i] * x[i];
        p[i] = splat(P[3]);
        q[i] = splat(Q[3]);
    }
    UNROLLED for (int power = 2; power >= 0; power--) {
        UNROLLED for (int i = 0; i < count; i++) {
            p[i] = mul_add(p[i], square[i], splat(P[power]));
            q[i] = mul_add(q[i], square[i], splat(Q[power]));
        }
    }
    UNROLLED for (int i = 0; i < count; i++) x[i] = x[i] * p[i] / q[i];
    UNROLLED for (int i = 0; i < count; i++) x[i] =
        kinds[i] == SIGMOID ? mul_add(x[i], splat(0.5f), splat(0.5f)) : x[i];
}

/* tanh(x) = x (K + M / (x^2 + D)), which is good to 2.9e-3: finer than a byte's step, in half the work.
 * It ends within 1e-5 of 1, so a gate can still shut, and a cell can remember. */
INLINE void squash_roughly(Vec *x, const Squash *kinds, int count) {
    static constexpr float K = 0.1264f;
    static constexpr float M = 2.418048f;
    static constexpr float D = 2.8f;
    static constexpr float END = 3.3f;
    UNROLLED for (int i = 0; i < count; i++) {
        float wider = kinds[i] == SIGMOID ? 2 : 1;
        x[i] = smaller(splat(wider * END), larger(splat(-wider * END), x[i]));
        Vec slope = K / (wider * wider) + M / mul_add(x[i], x[i], splat(wider * wider * D));
        x[i] = kinds[i] == SIGMOID ? mul_add(x[i], slope, splat(0.5f)) : x[i] * slope;
    }
}

INLINE Vec sigmoid(Vec x) {
    squash(&x, (const Squash[]){SIGMOID}, 1);
    return x;
}

INLINE Vec hyperbolic_tangent(Vec x) {
    squash(&x, (const Squash[]){TANH}, 1);
    return x;
}
