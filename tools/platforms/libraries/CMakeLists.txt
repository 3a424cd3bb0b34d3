# Builds the library of Debian's source PACKAGE, which is unpacked in SOURCE, as a CMake package with
# the names that Conan gives it.
cmake_minimum_required(VERSION 3.25)
project(Library LANGUAGES C CXX)

# package(<package> <target> <folder of headers> <source>...)
function(package name target headers)
  add_library(${target} STATIC ${ARGN})
  target_include_directories(${target} PRIVATE "${headers}" INTERFACE $<INSTALL_INTERFACE:include/${name}>)
  install(DIRECTORY "${headers}/" DESTINATION include/${name} FILES_MATCHING PATTERN "*.h")
  install(TARGETS ${target} EXPORT targets)
  install(EXPORT targets NAMESPACE ${name}:: FILE ${name}Config.cmake DESTINATION lib/cmake/${name})
endfunction()

if(PACKAGE STREQUAL "bullet")
  package(Bullet Bullet "${SOURCE}/src" "${SOURCE}/src/btLinearMathAll.cpp"
          "${SOURCE}/src/btBulletCollisionAll.cpp" "${SOURCE}/src/btBulletDynamicsAll.cpp")
  target_compile_definitions(Bullet PUBLIC BT_USE_DOUBLE_PRECISION)
  target_compile_options(Bullet PRIVATE -O2 -ffp-contract=off)
elseif(PACKAGE STREQUAL "lua5.4")
  file(GLOB sources "${SOURCE}/src/*.c")
  list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
  set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  # Debian's patches expect its own build to write this.
  file(WRITE "${SOURCE}/src/lua5.4-deb-multiarch.h" "#define DEB_HOST_MULTIARCH \"\"\n")
  package(lua lua "${SOURCE}/src" ${sources})
  target_compile_options(lua PRIVATE -O2 -ffp-contract=off)
elseif(PACKAGE STREQUAL "enet")
  file(GLOB sources "${SOURCE}/*.c")
  package(enet enet "${SOURCE}/include" ${sources})
  target_link_libraries(enet PUBLIC ws2_32 winmm)
elseif(PACKAGE STREQUAL "zlib")
  # Warren takes only its checksum. CMake's FindZLIB looks for these files.
  add_library(z STATIC "${SOURCE}/crc32.c")
  install(TARGETS z)
  install(FILES "${SOURCE}/zlib.h" "${SOURCE}/zconf.h" TYPE INCLUDE)
endif()
