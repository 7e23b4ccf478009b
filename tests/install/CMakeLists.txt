# Another project, which uses the installed package.
cmake_minimum_required(VERSION 4.4)
project(user LANGUAGES C)
find_package(tagline 0.1 REQUIRED)

add_executable(with_shared ../../examples/train_and_tag.c)
target_link_libraries(with_shared PRIVATE tagline::tagline)

add_executable(with_static ../../examples/train_and_tag.c)
target_link_libraries(with_static PRIVATE tagline::static)
