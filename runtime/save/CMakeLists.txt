warren_library(save
  src/capture.cpp
  src/capture_events.cpp
  src/capture_references.cpp src/capture_templates.cpp
  src/excerpts.cpp
  src/headroom.cpp
  src/image_rows.cpp
  src/kept_data.cpp
  src/restore.cpp
  src/save.cpp
  src/template_link.cpp)
# A save is of all that a world holds, so this library is built on core's parts.
target_include_directories(warren_save PRIVATE ../core/src ../store/internal)
target_link_libraries(warren_save PUBLIC warren::save_format PRIVATE warren::platform)
_warren_define_module(warren_save save
  PROTO_PATH ${PROJECT_SOURCE_DIR}/proto
  PROTOS ${PROJECT_SOURCE_DIR}/proto/warren/section.proto
  SOURCES src/sections.cpp
  DEPENDS warren::core)
