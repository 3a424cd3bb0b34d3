warren_find_library(bullet "warren::physics is left out")
if(NOT TARGET warren_library::bullet)
  return()
endif()

warren_library(physics
  src/bullet/body.cpp
  src/bullet/bullet_engine.cpp
  src/bullet/contact_solver.cpp
  src/bullet/contacts.cpp
  src/bullet/convex.cpp
  src/bullet/dynamics.cpp
  src/bullet/edits.cpp
  src/bullet/fast_bodies.cpp
  src/bullet/gap.cpp
  src/bullet/hull.cpp
  src/bullet/island_solver.cpp
  src/bullet/joint_rows.cpp
  src/bullet/joint_solver.cpp
  src/bullet/lending.cpp
  src/bullet/links.cpp
  src/bullet/memory.cpp
  src/bullet/patch.cpp
  src/bullet/probes.cpp
  src/bullet/ray_entry.cpp
  src/bullet/row_system.cpp
  src/bullet/space.cpp
  src/bullet/surfaces.cpp
  src/bullet/visits.cpp
  src/bullet/walker.cpp
  src/faults.cpp
  src/form_library.cpp
  src/joint_components.cpp
  src/part_reader.cpp
  src/placing.cpp
  src/queries.cpp
  src/simulation.cpp
  src/spec_reader.cpp
  src/survey.cpp
)
warren_needs(physics warren_library::bullet)
target_include_directories(warren_physics PRIVATE src)
target_link_libraries(warren_physics PRIVATE warren_library::bullet)
_warren_define_module(warren_physics physics
  PROTO_PATH ${PROJECT_SOURCE_DIR}/proto
  PROTOS ${PROJECT_SOURCE_DIR}/proto/warren/physics.proto
  SOURCES src/systems.cpp
  DEPENDS warren::scene)
