# This folder is a whole project: copy it, and point CMAKE_PREFIX_PATH at an installed Warren.
cmake_minimum_required(VERSION 3.25)
project(Tanks LANGUAGES CXX)

set(needed physics lua save)
if(NOT EMSCRIPTEN)
  list(APPEND needed parallel net reload inspector)
  set(reloadable RELOADABLE)
endif()
if(PROJECT_IS_TOP_LEVEL)
  find_package(Warren REQUIRED COMPONENTS ${needed})
endif()
foreach(library IN LISTS needed)
  if(NOT TARGET warren::${library})
    message(STATUS "Tanks: there is no warren::${library}, so the game is left out")
    return()
  endif()
endforeach()

# Every world has the schemas, templates and scripts.
warren_add_module(tanks_data
  PROTO_PATH proto
  PROTOS proto/arena.proto proto/events.proto proto/look.proto proto/match.proto proto/tank.proto
  SOURCES src/app/match.cpp
  TEMPLATES entities
  SCRIPTS scripts
  DEPENDS warren::physics warren::lua)
target_include_directories(tanks_data PUBLIC src)

# The systems that a network client needs to predict its tank.
warren_add_module(tanks_motion SOURCES src/play/motion.cpp DEPENDS tanks_data)

# The other systems that play. A client goes without them.
warren_add_module(tanks_play ${reloadable}
  SOURCES src/play/bots.cpp src/play/damage.cpp src/play/driving.cpp src/play/flags.cpp
          src/play/pickups.cpp src/play/route.cpp src/play/seats.cpp src/play/turrets.cpp
  DEPENDS tanks_motion)
warren_add_manifest(tanks_play)  # For `warren explain`.

# The systems that draw. A headless match goes without them.
warren_add_module(tanks_view
  SOURCES src/view/canvas.cpp src/view/field.cpp src/view/hud.cpp src/view/sprites.cpp
          src/view/text.cpp
  DEPENDS tanks_data)

if(EMSCRIPTEN)
  add_executable(tanks src/web/page.cpp src/web/painter.cpp)
  target_link_libraries(tanks PRIVATE tanks_play tanks_view warren::save)
  configure_file(src/web/index.html index.html COPYONLY)
  return()
endif()

add_executable(tanks src/app/main.cpp src/app/options.cpp src/app/session.cpp)
target_link_libraries(tanks PRIVATE tanks_play tanks_view warren::save warren::parallel warren::net
                                    warren::reload warren::inspector)
target_compile_definitions(tanks PRIVATE "TANKS_SOURCES=\"${CMAKE_CURRENT_SOURCE_DIR}\"")

find_package(SDL2 2.0.18 CONFIG QUIET)
if(SDL2_FOUND)
  target_sources(tanks PRIVATE src/app/sdl_window.cpp)
  target_link_libraries(tanks PRIVATE SDL2::SDL2)
else()
  message(STATUS "Tanks: SDL2 was not found, so the game will be headless only")
  target_sources(tanks PRIVATE src/app/no_window.cpp)
endif()
