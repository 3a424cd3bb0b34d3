warren_find_library(httplib "warren::inspector is left out")
if(NOT TARGET warren_library::httplib)
  return()
endif()
find_package(nlohmann_json 3.9 CONFIG QUIET)
if(NOT nlohmann_json_FOUND)
  message(STATUS "Warren: nlohmann_json was not found, so warren::inspector is left out")
  return()
endif()

set(page_files api.js chart.js dialogs.js dom.js entity.js icon.svg index.html main.js scalars.js
               style.css systems.js tree.js widgets.js)
list(JOIN page_files , page_names)
list(TRANSFORM page_files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
add_custom_command(OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page -DNAMES=${page_names}
          -DOUTPUT=page_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS ${page_files} embed_page.cmake
  COMMENT "Embedding the inspector's page"
  VERBATIM)

warren_library(inspector
  ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
  src/api/actions.cpp
  src/api/calls.cpp
  src/api/entity.cpp
  src/api/instance.cpp
  src/api/request.cpp
  src/api/schema.cpp
  src/api/systems.cpp
  src/api/tree.cpp
  src/http/bounded_server.cpp
  src/http/mailbox.cpp
  src/http/server.cpp
  src/inspector.cpp
  src/timeline.cpp
  src/values/edit.cpp
  src/values/json_parser.cpp
  src/values/value_json.cpp)
target_include_directories(warren_inspector PRIVATE src)
# It is only headers, so an installed Warren does not need it.
target_link_libraries(warren_inspector PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
warren_needs(inspector warren_library::httplib warren::authoring)
find_package(Threads REQUIRED)
target_link_libraries(warren_inspector
  PUBLIC warren::core
  PRIVATE warren::authoring warren_library::httplib Threads::Threads)
