find_package(nanopb CONFIG REQUIRED)

warren_library(replay
  src/calls/call_player.cpp
  src/calls/call_writer.cpp
  src/calls/references.cpp
  src/calls/stored_call.cpp
  src/calls/tap.cpp
  src/playback.cpp
  src/recorder.cpp
  src/recording_file.cpp
  src/scene.cpp
  src/tracing/determinism.cpp
  src/tracing/field_watch.cpp
  src/tracing/leaves.cpp
  src/tracing/tracer.cpp
  src/window.cpp)
# It records all that a world holds, so it is built on core's parts, as saves are.
target_include_directories(warren_replay PRIVATE src ../core/src ../save/src ../store/internal)
target_link_libraries(warren_replay
  PUBLIC warren::core
  PRIVATE warren::platform warren::save nanopb::protobuf-nanopb-static)
