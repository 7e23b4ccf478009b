/* AVX-512 on any processor: SIMDe, and the intrinsics that its release 0.7 lacks. */
#pragma once

#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#define __mmask16 simde__mmask16

#undef _mm512_madd_epi16 /* SIMDe 0.7 gives this alias the wrong arguments */
#define _mm512_madd_epi16 simde_mm512_madd_epi16

/* As on the processor, the memory of a lane that is masked out is never touched. */
#ifndef _mm512_maskz_loadu_ps
static inline __m512 _mm512_maskz_loadu_ps(__mmask16 mask, const float *from) {
    __m512 v = {};
    for (int i = 0; i < 16; i++)
        if (mask >> i & 1)
            v[i] = from[i];
    return v;
}
#endif

#ifndef _mm512_mask_storeu_ps
static inline void _mm512_mask_storeu_ps(float *to, __mmask16 mask, __m512 v) {
    for (int i = 0; i < 16; i++)
        if (mask >> i & 1)
            to[i] = v[i];
}
#endif

#ifndef _mm512_reduce_max_ps
static inline float _mm512_reduce_max_ps(__m512 v) {
    float peak = v[0];
    for (int i = 1; i < 16; i++)
        peak = peak > v[i] ? peak : v[i];
    return peak;
}
#endif

/* Truncates each lane to its low byte. */
#ifndef _mm512_cvtepi32_epi8
static inline __m128i _mm512_cvtepi32_epi8(__m512i v) {
    uint32_t lanes[16];
    uint8_t bytes[16];
    _mm512_storeu_si512(lanes, v);
    for (int i = 0; i < 16; i++)
        bytes[i] = (uint8_t)lanes[i];
    return _mm_loadu_si128((const void *)bytes);
}
#endif

#ifndef _mm512_dpwssd_epi32
#define _mm512_dpwssd_epi32(sums, a, b) _mm512_add_epi32(sums, _mm512_madd_epi16(a, b))
#endif
