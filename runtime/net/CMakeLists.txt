warren_find_library(sodium "warren::net is left out")
if(NOT TARGET warren_library::sodium)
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
  src/server/controls.cpp
  src/server/input_queue.cpp
  src/server/landmarks.cpp
  src/server/link_gauge.cpp
  src/server/ownership.cpp
  src/server/server.cpp
  src/server/shadow.cpp
  src/server/shadow_values.cpp
  src/server/value_feed.cpp
  src/session.cpp
  src/transports/memory_network.cpp
  src/transports/simulated_link.cpp
  src/transports/transport.cpp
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
warren_needs(net warren_library::sodium)
target_link_libraries(warren_net
  PUBLIC warren::core
  PRIVATE warren_library::sodium nanopb::protobuf-nanopb-static)

warren_find_library(enet "warren::net has no UDP transport of its own")
if(TARGET warren_library::enet)
  set(transport src/transports/enet_transport.cpp)
  warren_needs(net warren_library::enet)
  target_link_libraries(warren_net PRIVATE warren_library::enet)
else()
  set(transport src/transports/enet_absent.cpp)
endif()
target_sources(warren_net PRIVATE ${transport})
# On Windows, ENet's header brings macros such as `near` and `far`.
set_source_files_properties(${transport} PROPERTIES SKIP_UNITY_BUILD_INCLUSION "${WIN32}")
