pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each unit/test_*.c is a cmocka program that sees the library's insides.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE tagline_core PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

foreach(function malloc calloc realloc strdup arena_allocate arena_allocate_zeros arena_copy fsync)
  target_link_options(test_allocations PRIVATE LINKER:--wrap=${function})
endforeach()
target_link_options(test_live_api PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

# What a build with TSan makes and runs.
set(thread_tests ${unit_tests})
list(FILTER thread_tests INCLUDE REGEX "/test_threads[^/]*$")
list(TRANSFORM thread_tests REPLACE ".*/(.*)\\.c$" "\\1")
add_custom_target(thread_tests DEPENDS ${thread_tests})

# Each fuzz/fuzz_NAME.c is a libFuzzer target. As a test, it runs once over its seeds.
if(CMAKE_C_COMPILER_ID STREQUAL Clang AND TAGLINE_SANITIZE MATCHES address)
  file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/fuzz_*.c)
endif()
foreach(source IN LISTS fuzz_targets)
  string(REGEX REPLACE ".*/fuzz_(.*)\\.c$" "\\1" name ${source})
  add_executable(fuzz_${name} ${source})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(fuzz_${name} PRIVATE -Wno-missing-prototypes)
  target_link_libraries(fuzz_${name} PRIVATE tagline_core -fsanitize=fuzzer)
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds/${name})
endforeach()

include(mathematics.cmake)
