warren_library(scene src/placement.cpp)
_warren_define_module(warren_scene scene
  SOURCES src/lifetime_system.cpp src/new_matrices.cpp src/transform_system.cpp
  TEMPLATES ${PROJECT_SOURCE_DIR}/templates/entities
  DEPENDS warren::core)
# A fused multiply-add rounds once, so matrices would depend on the processor and the flags.
target_compile_options(warren_scene PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)
