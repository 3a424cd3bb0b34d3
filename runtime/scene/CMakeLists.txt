warren_library(scene src/placement.cpp)
_warren_define_module(warren_scene scene
  SOURCES src/lifetime_system.cpp src/new_matrices.cpp src/transform_system.cpp
  TEMPLATES ${PROJECT_SOURCE_DIR}/templates/entities
  DEPENDS warren::core)
