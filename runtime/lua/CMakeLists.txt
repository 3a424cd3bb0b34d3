# The C build of Lua raises errors with longjmp, which would skip destructors.
warren_find_with_pkg_config(lua lua5.4-c++)
if(NOT TARGET PkgConfig::warren_lua5.4-c++)
  return()
endif()

warren_library(lua
  src/capture.cpp
  src/carry.cpp
  src/cascade.cpp
  src/coroutines.cpp
  src/counterparts.cpp
  src/digests.cpp
  src/entities.cpp
  src/events.cpp
  src/faults.cpp
  src/finder.cpp
  src/host.cpp
  src/libraries.cpp
  src/machine.cpp
  src/natives.cpp
  src/ordering.cpp
  src/places.cpp
  src/program.cpp
  src/random.cpp
  src/reader.cpp
  src/require.cpp
  src/restore.cpp
  src/runaways.cpp
  src/sandbox.cpp
  src/script.cpp
  src/searches.cpp
  src/slot.cpp
  src/structure.cpp
  src/tables.cpp
  src/variables.cpp
  src/view_nodes.cpp
  src/view_paths.cpp
  src/views.cpp
  src/writer.cpp)
warren_needs(lua pkg-config:lua5.4-c++)
target_link_libraries(warren_lua PRIVATE warren::platform PkgConfig::warren_lua5.4-c++)
# Lua's errors are exceptions, also in a project that turns them off. None leaves the module.
target_compile_options(warren_lua PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fexceptions>)
_warren_define_module(warren_lua lua
  PROTO_PATH ${PROJECT_SOURCE_DIR}/proto
  PROTOS ${PROJECT_SOURCE_DIR}/proto/warren/script.proto
  SOURCES src/systems.cpp
  DEPENDS warren::core)
