# The archive and the Debian package that `cpack` makes of the installed files.

set(CPACK_PACKAGE_NAME warren)
set(CPACK_PACKAGE_VENDOR "Warren")
set(CPACK_PACKAGE_CONTACT "Warren maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Schema-first entity component system for C++20 games")
set(CPACK_PACKAGE_DESCRIPTION [[
Components and events are declared in .proto files, and entities in YAML.
This package has the static libraries, their headers, the CMake package,
the protoc plugin, the warren command and the manual.]])
set(CPACK_PACKAGE_FILE_NAME
    "warren-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# The stock source package would take in the build folders. Use `git archive`.
set(CPACK_SOURCE_GENERATOR "")

set(CPACK_GENERATOR TGZ)
find_program(WARREN_DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(WARREN_FILE file)
mark_as_advanced(WARREN_DPKG_SHLIBDEPS WARREN_FILE)
if(WARREN_DPKG_SHLIBDEPS AND WARREN_FILE)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# That finds the shared libraries of the two programs. The lists are what a game's build needs.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "cmake (>= 3.25), g++ | clang, make | ninja-build, libnanopb-dev, libprotobuf-dev, \
protobuf-compiler, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libbullet-dev, libcpp-httplib-dev, libenet-dev, liblua5.4-dev, libsodium-dev, \
libtbb-dev, libyaml-cpp-dev, pkg-config")

include(CPack)
