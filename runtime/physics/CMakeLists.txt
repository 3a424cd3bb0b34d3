warren_find_with_pkg_config(physics bullet)
if(NOT TARGET PkgConfig::warren_bullet)
  return()
endif()

warren_library(physics
  src/body.cpp
  src/dynamics.cpp
  src/faults.cpp
  src/probes.cpp
  src/ray_entry.cpp
  src/simulation.cpp
  src/spec_reader.cpp
  src/survey.cpp
)
warren_needs(physics pkg-config:bullet)
target_link_libraries(warren_physics PRIVATE PkgConfig::warren_bullet)
_warren_define_module(warren_physics physics
  PROTO_PATH ${PROJECT_SOURCE_DIR}/proto
  PROTOS ${PROJECT_SOURCE_DIR}/proto/warren/physics.proto
  SOURCES src/systems.cpp
  DEPENDS warren::scene)
