#include "kernels/kernels.h"

#include <stdlib.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

extern const Kernels KERNELS_portable, KERNELS_avx2, KERNELS_avx512, KERNELS_avx512vnni, KERNELS_neon,
    KERNELS_neondot;

const Kernels *kernels_available(int index) {
    const Kernels *tables[4];
    int count = 0;
#if defined(__x86_64__)
    /* These built-ins also check that the operating system saves the wide registers. */
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
    if (has_avx512 && __builtin_cpu_supports("avx512vnni"))
        tables[count++] = &KERNELS_avx512vnni;
    if (has_avx512)
        tables[count++] = &KERNELS_avx512;
    if (has_avx2)
        tables[count++] = &KERNELS_avx2;
#elif defined(__aarch64__)
#ifdef __linux__
    if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
        tables[count++] = &KERNELS_neondot;
#endif
    tables[count++] = &KERNELS_neon;
#endif
    tables[count++] = &KERNELS_portable;
    return index < count ? tables[index] : nullptr;
}

Status kernels_choose(const Kernels **kernels) {
    const char *name = getenv("TAGLINE_KERNELS");
    for (int i = 0; (*kernels = kernels_available(i)); i++)
        if (!name || !*name || strcmp(name, (*kernels)->name) == 0)
            return TAGLINE_OK;
    return fail(TAGLINE_ERROR_USAGE, "this processor cannot run TAGLINE_KERNELS=%.60s; unset it, or try %s",
                name, kernels_available(0)->name);
}

uint64_t subnormals_flush() {
    uint64_t mode = 0;
#if defined(__x86_64__)
    mode = _mm_getcsr();
    subnormals_restore(mode | 0x8040); /* MXCSR's FTZ and DAZ */
#elif defined(__aarch64__)
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    subnormals_restore(mode | 1u << 24); /* FPCR's FZ */
#endif
    return mode;
}

void subnormals_restore([[maybe_unused]] uint64_t mode) {
#if defined(__x86_64__)
    _mm_setcsr((unsigned)mode);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
#endif
}
