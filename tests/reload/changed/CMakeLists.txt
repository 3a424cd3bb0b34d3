# The module as it is after edits to its schema and its RuntimeData.
set(original ${CMAKE_CURRENT_SOURCE_DIR}/../proto/derby.proto)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
file(READ ${original} schema)
string(REPLACE "float turn" "int32 turn" schema "${schema}")
string(REPLACE "sparse = true" "sparse = false" schema "${schema}")
string(REPLACE "spread = 7" "spread = 8" schema "${schema}")
string(REPLACE "amount = 2;" "amount = 2; required bool loud = 3;" schema "${schema}")
string(REPLACE "default = 10" "default = 20" schema "${schema}")
string(APPEND schema "message Novel { required int32 pages = 1; }\n")
file(CONFIGURE OUTPUT proto/derby.proto CONTENT "@schema@" @ONLY)

add_library(derby_changed STATIC)
_warren_define_module(derby_changed derby RELOADABLE DEPENDS warren::core
  PROTO_PATH ${CMAKE_CURRENT_BINARY_DIR}/proto PROTOS ${CMAKE_CURRENT_BINARY_DIR}/proto/derby.proto)
target_include_directories(derby_changed PRIVATE ../proto)
target_compile_definitions(derby_changed PRIVATE DERBY_CHANGED)
target_compile_options(derby_changed PRIVATE -O0)
