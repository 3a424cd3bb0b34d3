warren_find_with_pkg_config(net libenet)
warren_find_with_pkg_config(net libsodium)
if(NOT TARGET PkgConfig::warren_libenet OR NOT TARGET PkgConfig::warren_libsodium)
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
  src/client/client.cpp
  src/client/input_log.cpp
  src/client/mirror.cpp
  src/client/mirror_restore.cpp
  src/client/mirror_templates.cpp
  src/client/prediction.cpp
  src/client/server_clock.cpp
  src/client/smoother.cpp
  src/client/staged_frame.cpp
  src/client/stay.cpp
  src/client/value_inbox.cpp
  src/roles.cpp
  src/server/client_view.cpp
  src/server/connection.cpp
  src/server/input_queue.cpp
  src/server/landmarks.cpp
  src/server/link_gauge.cpp
  src/server/ownership.cpp
  src/server/server.cpp
  src/server/shadow.cpp
  src/server/shadow_values.cpp
  src/server/value_feed.cpp
  src/session.cpp
  src/transports/enet_transport.cpp
  src/transports/memory_network.cpp
  src/transports/simulated_link.cpp
  src/wire/channel.cpp
  src/wire/fault.cpp
  src/wire/keys.cpp
  src/wire/node_keys.cpp
  src/wire/packing.cpp
  src/wire/records.cpp
  src/wire/state_reader.cpp
  src/wire/state_writer.cpp
  src/wire/type_table.cpp
  src/world_watch.cpp
  $<TARGET_OBJECTS:warren_net_format>)
add_dependencies(warren_net warren_net_format)
target_include_directories(warren_net
  PRIVATE src $<TARGET_PROPERTY:warren_net_format,WARREN_GENERATED_DIR>)
warren_needs(net pkg-config:libenet pkg-config:libsodium)
target_link_libraries(warren_net
  PUBLIC warren::core
  PRIVATE PkgConfig::warren_libenet PkgConfig::warren_libsodium nanopb::protobuf-nanopb-static)
