cmake_minimum_required(VERSION 3.25)
project(Robots LANGUAGES CXX)

if(WARREN_FROM STREQUAL "package")
  find_package(Warren REQUIRED COMPONENTS core scene)
elseif(WARREN_FROM STREQUAL "subdirectory")
  add_subdirectory("${WARREN_CHECKOUT}" warren)
elseif(WARREN_FROM STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(Warren GIT_REPOSITORY "file://${WARREN_CHECKOUT}" GIT_TAG main)
  FetchContent_MakeAvailable(Warren)
endif()
enable_testing()

warren_add_module(robot_parts PROTO_PATH proto PROTOS proto/power.proto TEMPLATES parts)
warren_add_module(robots
  PROTO_PATH proto
  PROTOS proto/motor.proto
  SOURCES src/hooks.cpp src/systems.cpp
  TEMPLATES entities
  LIMITS max_entities=3
  DEPENDS robot_parts warren::scene)

add_executable(robot_app src/main.cpp)
target_link_libraries(robot_app PRIVATE robots)
