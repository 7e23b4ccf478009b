# The libraries for other programs, what `cmake --install` copies, and the packages.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Both libraries are made from one object, in which only the functions of tagline.h are global.
add_custom_command(
  OUTPUT tagline.o
  COMMAND ${CMAKE_LINKER} -r --whole-archive $<TARGET_FILE:tagline_core> -o tagline.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=tagline_* tagline.o
  DEPENDS tagline_core
  VERBATIM)
add_library(tagline_static STATIC tagline.o)
add_library(tagline_shared SHARED tagline.o)
add_dependencies(tagline_shared tagline_static) # so that the object is not made twice at once
target_link_libraries(tagline_shared PRIVATE $<TARGET_PROPERTY:tagline_core,LINK_LIBRARIES>)
target_link_libraries(tagline_static INTERFACE ${LIBRARIES_LIBRARIES} csv pthread m)
set_target_properties(tagline_static PROPERTIES EXPORT_NAME static)
# Before version 1, a minor release may change the binary interface.
set_target_properties(tagline_shared PROPERTIES EXPORT_NAME tagline VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(tagline_static tagline_shared PROPERTIES OUTPUT_NAME tagline LINKER_LANGUAGE C)

install(TARGETS tagline)
install(TARGETS tagline_shared tagline_static EXPORT tagline INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/tagline.h TYPE INCLUDE)
install(FILES docs/tagline.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tagline)
write_basic_package_version_file(tagline-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tagline NAMESPACE tagline:: FILE tagline-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/tagline-config-version.cmake DESTINATION ${package_folder})

# Its paths are relative, so it stays right under `--prefix` and in a tarball.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE headers_from_libraries)
list(JOIN LIBRARIES_LDFLAGS " " private_libraries)
configure_file(cmake/tagline.pc.in tagline.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tagline.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The tagline project")
set(CPACK_PACKAGE_DESCRIPTION "Learns to find names, chunks and parts of speech from labelled examples.")
set(CPACK_PACKAGE_FILE_NAME tagline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
