warren_find_library(httplib "warren::inspector is left out")
if(NOT TARGET warren_library::httplib)
  return()
endif()
find_package(nlohmann_json 3.9 CONFIG QUIET)
if(NOT nlohmann_json_FOUND)
  message(STATUS "Warren: nlohmann_json was not found, so warren::inspector is left out")
  return()
endif()

# Each is NAME=PATH.
file(GLOB names RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/page CONFIGURE_DEPENDS
     page/*.css page/*.html page/*.js page/*.svg)
set(page_files)
foreach(name IN LISTS names)
  list(APPEND page_files ${name}=${CMAKE_CURRENT_SOURCE_DIR}/page/${name})
endforeach()
find_path(WARREN_THREE_DIR build/three.module.js PATHS /usr/share/javascript/three
          NO_CMAKE_FIND_ROOT_PATH DOC "three.js r111, for the inspector's scene view")
if(WARREN_THREE_DIR)
  foreach(name IN ITEMS build/three.module.js examples/jsm/controls/OrbitControls.js
                        examples/jsm/controls/TransformControls.js)
    list(APPEND page_files three/${name}=${WARREN_THREE_DIR}/${name})
  endforeach()
else()
  message(STATUS "Warren: three.js was not found, so the inspector has no scene view")
endif()
list(TRANSFORM page_files REPLACE "^[^=]*=(.*)" "\\1" OUTPUT_VARIABLE page_paths)
add_custom_command(OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS ${page_paths} embed_page.cmake
  COMMENT "Embedding the inspector's page"
  VERBATIM)

warren_library(inspector
  ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
  src/api/actions.cpp
  src/api/arranging.cpp
  src/api/calls.cpp
  src/api/entity.cpp
  src/api/request.cpp
  src/api/running.cpp
  src/api/saving.cpp
  src/api/scene.cpp
  src/api/schema.cpp
  src/api/systems.cpp
  src/api/tree.cpp
  src/editing/change.cpp
  src/editing/holds.cpp
  src/editing/journal.cpp
  src/editing/ledger.cpp
  src/editing/recovery.cpp
  src/editing/unsaved.cpp
  src/http/bounded_server.cpp
  src/http/mailbox.cpp
  src/http/server.cpp
  src/inspector.cpp
  src/observing/notices.cpp
  src/observing/origin_cache.cpp
  src/observing/scenery.cpp
  src/observing/timeline.cpp
  src/session.cpp
  src/values/edit.cpp
  src/values/instance.cpp
  src/values/json_parser.cpp
  src/values/value_json.cpp)
target_include_directories(warren_inspector PRIVATE src)
# It is only headers, so an installed Warren does not need it.
target_link_libraries(warren_inspector PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
warren_needs(inspector warren_library::httplib warren::authoring warren::reload warren::replay)
find_package(Threads REQUIRED)
target_link_libraries(warren_inspector
  PUBLIC warren::core
  PRIVATE warren::authoring warren::platform warren::reload warren::replay warren::save
          warren::scene warren_library::httplib Threads::Threads)
