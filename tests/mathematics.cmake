# Gives our gradients to model/test_against_torch.py.
add_executable(dump_gradients model/dump_gradients.c)
target_include_directories(dump_gradients PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(dump_gradients PRIVATE tagline_core)

# kernels/ is one program, built three ways. First, for the tables that this processor runs.
file(GLOB kernel_tests CONFIGURE_DEPENDS kernels/*.c)
set(includes ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
set(table ${PROJECT_SOURCE_DIR}/src/kernels/isa/table.c)

add_library(kernel_cases OBJECT ${kernel_tests})
target_include_directories(kernel_cases PUBLIC ${includes})
target_compile_options(kernel_cases PRIVATE -O1)
add_executable(test_kernels)
target_link_libraries(test_kernels PRIVATE kernel_cases tagline_core)
add_test(NAME test_kernels COMMAND test_kernels portable)

# Second, for AVX-512 through SIMDe. The harness's guards find overruns, and sanitizers would take minutes.
find_path(SIMDE_FOLDER simde/x86/avx512.h)
if(SIMDE_FOLDER)
  add_executable(test_kernels_avx512 kernels/emulated/available.c)
  target_link_libraries(test_kernels_avx512 PRIVATE kernel_cases m)
  set(avx512_flags -DISA_AVX512)
  set(avx512vnni_flags -DISA_AVX512 -DISA_DOT)
  foreach(set portable avx512 avx512vnni)
    add_library(emulated_${set} OBJECT ${table})
    target_include_directories(emulated_${set} PRIVATE ${includes})
    target_include_directories(emulated_${set} SYSTEM PRIVATE kernels/emulated ${SIMDE_FOLDER})
    target_compile_options(emulated_${set} PRIVATE -DISA=${set} ${${set}_flags} -DUNROLLED= -O1 -g0 -Wno-psabi -fno-sanitize=all)
    set_target_properties(emulated_${set} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_link_libraries(test_kernels_avx512 PRIVATE emulated_${set})
  endforeach()
  add_test(NAME test_kernels_avx512 COMMAND test_kernels_avx512 avx512 avx512vnni)
else()
  message(WARNING "Without SIMDe, the AVX-512 kernels are tested only if this processor has them")
endif()

# Third, for NEON under qemu-user. Clang compiles it, because Debian's GCC for other processors is too old for
# C23; that one brings the linker and the C library. Dropping unused sections spares it the rest of our library.
find_program(AARCH64_LINKER aarch64-linux-gnu-ld)
find_program(AARCH64_EMULATOR qemu-aarch64)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # test_kernels has covered it.
elseif(CMAKE_C_COMPILER_ID STREQUAL Clang AND AARCH64_LINKER AND AARCH64_EMULATOR)
  list(TRANSFORM includes PREPEND -I OUTPUT_VARIABLE include_flags)
  set(cross ${CMAKE_C_COMPILER} --target=aarch64-linux-gnu -std=c23 -D_GNU_SOURCE -DUNROLLED= -O1
            -ffp-contract=off -fno-math-errno -ffunction-sections
            -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${TAGLINE_WERROR}>:-Werror> ${include_flags})
  file(GLOB_RECURSE cross_inputs ${PROJECT_SOURCE_DIR}/src/kernels/*.[ch] ${PROJECT_SOURCE_DIR}/src/base/*.h kernels/*.[ch])
  add_custom_command(
    OUTPUT test_kernels_aarch64
    COMMAND ${cross} -c ${table} -o neon.o -DISA=neon -DISA_NEON
    COMMAND ${cross} -c ${table} -o neondot.o -DISA=neondot -DISA_NEON -DISA_DOT -march=armv8.2-a+dotprod
    COMMAND ${cross} ${kernel_tests} ${table} ${PROJECT_SOURCE_DIR}/src/kernels/kernels.c neon.o neondot.o
            -static -Wl,--gc-sections -lm -o test_kernels_aarch64
    BYPRODUCTS neon.o neondot.o
    DEPENDS ${cross_inputs}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(test_kernels_neon ALL DEPENDS test_kernels_aarch64)
  add_test(NAME test_kernels_neon COMMAND ${AARCH64_EMULATOR} -cpu neoverse-n1 test_kernels_aarch64 neon neondot)
else()
  message(WARNING "Without Clang, aarch64-linux-gnu-ld and qemu-aarch64, the NEON kernels are not tested")
endif()
