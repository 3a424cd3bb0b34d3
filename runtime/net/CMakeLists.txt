warren_find_with_pkg_config(net libenet)
if(NOT TARGET PkgConfig::warren_libenet)
  return()
endif()
find_package(nanopb CONFIG REQUIRED)

# The protocol's structs. Nothing links this target, so they stay out of every world's schema.
add_library(warren_net_format OBJECT)
warren_own_target(warren_net_format)
_warren_define_module(warren_net_format net_format
  PROTO_PATH ${PROJECT_SOURCE_DIR}/proto
  PROTOS ${PROJECT_SOURCE_DIR}/proto/warren/formats/net.proto
  DEPENDS warren::core)

warren_library(net
  src/checkpoint_watch.cpp
  src/client/client.cpp
  src/client/mirror.cpp
  src/client/mirror_restore.cpp
  src/client/staged_frame.cpp
  src/enet_transport.cpp
  src/server/client_view.cpp
  src/server/ownership.cpp
  src/server/server.cpp
  src/server/shadow.cpp
  src/session.cpp
  src/wire/fault.cpp
  src/wire/node_keys.cpp
  src/wire/records.cpp
  src/wire/type_table.cpp
  $<TARGET_OBJECTS:warren_net_format>)
add_dependencies(warren_net warren_net_format)
target_include_directories(warren_net
  PRIVATE src $<TARGET_PROPERTY:warren_net_format,WARREN_GENERATED_DIR>)
warren_needs(net pkg-config:libenet)
target_link_libraries(warren_net
  PUBLIC warren::core
  PRIVATE PkgConfig::warren_libenet nanopb::protobuf-nanopb-static)
