cmake_minimum_required(VERSION 4.4)
project(tagline VERSION 0.1.0 DESCRIPTION "A fast neural sequence tagger" LANGUAGES C)

set(oldest_GNU 16)
set(oldest_Clang 22)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_C_COMPILER_ID}}")
  message(FATAL_ERROR "tagline needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, and ${CMAKE_C_COMPILER} is "
                      "version ${CMAKE_C_COMPILER_VERSION}; delete the build folder, and name a newer one in CC")
endif()

option(TAGLINE_TESTS "Build the tests" OFF)
option(TAGLINE_PYTHON "Build the Python package" OFF)
option(TAGLINE_WERROR "Treat warnings as errors" OFF)
set(TAGLINE_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wmissing-prototypes
                    $<$<BOOL:${TAGLINE_WERROR}>:-Werror>)
# Only the multiply-adds that the source asks for are fused, so sums never depend on how code was inlined.
add_compile_options(-ffp-contract=off -fno-math-errno)
if(TAGLINE_SANITIZE)
  add_compile_options(-fsanitize=${TAGLINE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TAGLINE_SANITIZE})
  # The unrolled kernels keep the other sanitizers, but would take minutes to compile with this one.
  set_source_files_properties(src/kernels/isa/table.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libutf8proc jansson libarchive libxxhash)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(tagline_core STATIC ${library_sources})
target_include_directories(tagline_core PUBLIC include PRIVATE src)
target_compile_definitions(tagline_core PRIVATE TAGLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(tagline_core PUBLIC PkgConfig::LIBRARIES ${CSV_LIBRARY} Threads::Threads m)
include(src/kernels/kernels.cmake)
tagline_add_kernels(tagline_core)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(tagline ${command_sources})
target_link_libraries(tagline PRIVATE tagline_core)

if(TAGLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(TAGLINE_PYTHON)
  add_subdirectory(python)
endif()

if(NOT SKBUILD) # a wheel holds only the Python package and the command
  include(cmake/install.cmake)
endif()
