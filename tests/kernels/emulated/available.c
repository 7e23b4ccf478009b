/* Stands in for kernels/kernels.c, which would ask the processor. */
#include "kernels/kernels.h"

extern const Kernels KERNELS_avx512, KERNELS_avx512vnni;

const Kernels *kernels_available(int index) {
    return index == 0 ? &KERNELS_avx512vnni : index == 1 ? &KERNELS_avx512 : nullptr;
}
