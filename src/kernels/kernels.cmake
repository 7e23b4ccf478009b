# isa/table.c without flags is the portable table. This compiles it again for each instruction set.
function(tagline_add_kernels library)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    set(sets avx2 avx512 avx512vnni)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(sets neon neondot)
  endif()
  set(avx2_flags -DISA_AVX2 -mavx2 -mfma)
  set(avx512_flags -DISA_AVX512 -mavx512f -mavx512bw -mfma)
  set(avx512vnni_flags ${avx512_flags} -DISA_DOT -mavx512vnni)
  set(neon_flags -DISA_NEON)
  set(neondot_flags ${neon_flags} -DISA_DOT -march=armv8.2-a+dotprod)

  # Clang keeps a tile's sums in registers only if it is told to unroll fully. It then warns of the loops whose
  # count is not a constant, and with a sanitizer it takes minutes.
  if(CMAKE_C_COMPILER_ID MATCHES "Clang" AND NOT TAGLINE_SANITIZE)
    set_property(SOURCE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/isa/table.c APPEND
                 PROPERTY COMPILE_OPTIONS -DUNROLLS_FULLY -Wno-pass-failed)
  endif()

  foreach(set IN LISTS sets)
    add_library(kernels_${set} OBJECT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/isa/table.c)
    target_include_directories(kernels_${set} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(kernels_${set} PRIVATE -DISA=${set} ${${set}_flags})
    # GCC's expression replacement undoes the order that the tiles are written in, and then spills registers.
    target_compile_options(kernels_${set} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-ter>)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:kernels_${set}>)
  endforeach()
endfunction()
