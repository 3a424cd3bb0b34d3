warren_add_module(fleet_game
  PROTO_PATH proto
  PROTOS proto/components.proto proto/events.proto
  SOURCES src/systems.cpp
  TEMPLATES entities
  DEPENDS warren::scene)

add_executable(fleet src/main.cpp)
target_link_libraries(fleet PRIVATE fleet_game)
