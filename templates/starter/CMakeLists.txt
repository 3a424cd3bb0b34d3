cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES CXX)

# A system's loop is many times slower unless it is optimised.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

find_package(Warren 0.2 REQUIRED)

# Schemas, systems and templates become one library.
warren_add_module(gameplay
  PROTO_PATH proto
  PROTOS proto/components.proto proto/events.proto
  SOURCES src/systems.cpp
  TEMPLATES templates
  DEPENDS warren::scene)
# For the headers that schemas include, which warren stubs writes.
target_include_directories(gameplay PUBLIC src)
# For warren explain.
warren_add_manifest(gameplay)

add_executable(game src/main.cpp)
target_link_libraries(game PRIVATE gameplay)
