warren_library(core)
warren_define_module(warren_core core
  PROTO_PATH ${PROJECT_SOURCE_DIR}/proto
  PROTOS
    ${PROJECT_SOURCE_DIR}/proto/warren/components.proto
    ${PROJECT_SOURCE_DIR}/proto/warren/entity.proto
    ${PROJECT_SOURCE_DIR}/proto/warren/math.proto
  DEPENDS warren::schema)
