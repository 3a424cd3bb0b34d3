# This folder is a whole project: copy it, and point CMAKE_PREFIX_PATH at an installed Warren.
cmake_minimum_required(VERSION 3.25)
project(Keep LANGUAGES CXX)

set(needed physics lua save replay parallel net inspector)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Warren REQUIRED COMPONENTS ${needed})
endif()
foreach(library IN LISTS needed)
  if(NOT TARGET warren::${library})
    message(STATUS "Keep: there is no warren::${library}, so the game is left out")
    return()
  endif()
endforeach()

# The host, a client and a replay all run this one module. RUNS_ON says where each system runs.
warren_add_module(keep_game
  PROTO_PATH proto
  PROTOS proto/components.proto proto/events.proto
  SOURCES src/bots.cpp src/combat.cpp src/draw.cpp src/items.cpp src/rooms.cpp src/walking.cpp
  TEMPLATES entities
  MODELS models
  SCRIPTS scripts
  DEPENDS warren::physics warren::lua warren::save warren::net)
target_include_directories(keep_game PUBLIC src)

add_executable(keep src/main.cpp src/options.cpp src/session.cpp)
target_link_libraries(keep PRIVATE keep_game warren::replay warren::parallel warren::inspector)

find_package(SDL2 CONFIG QUIET)
find_library(KEEP_GLES GLESv2)
if(SDL2_FOUND AND KEEP_GLES)
  target_sources(keep PRIVATE src/window.cpp)
  target_link_libraries(keep PRIVATE SDL2::SDL2 ${KEEP_GLES})
  target_compile_definitions(keep PRIVATE KEEP_HAS_WINDOW)
else()
  message(STATUS "Keep: SDL2 or OpenGL ES was not found, so the game will be headless only")
endif()
