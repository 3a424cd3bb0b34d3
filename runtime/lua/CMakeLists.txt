warren_find_library(lua "warren::lua is left out")
if(NOT TARGET warren_library::lua)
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
  src/portable_functions.cpp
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
warren_needs(lua warren_library::lua)
target_link_libraries(warren_lua PRIVATE warren::platform warren_library::lua)
# Lua's errors are exceptions, also in a project that turns them off. None leaves the module.
target_compile_options(warren_lua PRIVATE ${warren_exceptions})
_warren_define_module(warren_lua lua
  PROTO_PATH ${PROJECT_SOURCE_DIR}/proto
  PROTOS ${PROJECT_SOURCE_DIR}/proto/warren/script.proto
  SOURCES src/systems.cpp
  DEPENDS warren::core)
