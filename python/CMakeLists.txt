# One module serves every CPython from 3.10 on, because it keeps to the stable ABI.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.SABIModule)

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
Python_add_library(_native MODULE USE_SABI 3.10 WITH_SOABI ${sources})
target_link_libraries(_native PRIVATE tagline_core)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL) # never clashes with a loaded libtagline
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY tagline)

if(SKBUILD)
  install(TARGETS _native DESTINATION tagline)
  install(TARGETS tagline DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  # Links complete the package, so that this build folder can go on PYTHONPATH.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tagline/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tagline)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  endforeach()
endif()
