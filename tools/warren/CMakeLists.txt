# A file under verbs/ registers its own verb.
add_executable(warren
  build_settings.cpp
  cmake_inputs.cpp
  console.cpp
  help.cpp
  installation.cpp
  layouts/layout_probe.cpp
  main.cpp
  manifest.cpp
  project.cpp
  project_schema.cpp
  project_templates.cpp
  scripts.cpp
  verb.cpp
  verbs/check.cpp
  verbs/compat.cpp
  verbs/compile.cpp
  verbs/diff.cpp
  verbs/docs.cpp
  verbs/dump.cpp
  verbs/editor_files.cpp
  verbs/embed.cpp
  verbs/explain.cpp
  verbs/install_rules.cpp
  verbs/json_schema.cpp
  verbs/lock.cpp
  verbs/lua_annotations.cpp
  verbs/new.cpp
  verbs/reloadable.cpp
  verbs/show.cpp
  verbs/stubs.cpp
)
add_executable(warren::warren ALIAS warren)
warren_own_target(warren)
set_target_properties(warren PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(main.cpp
  PROPERTIES COMPILE_DEFINITIONS "WARREN_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(warren PRIVATE warren_schema_tools warren::authoring)

# Debian 12's libdwarf has neither a CMake package nor a pkg-config file.
find_path(WARREN_DWARF_HEADERS libdwarf.h PATH_SUFFIXES libdwarf libdwarf-0 libdwarf-2)
find_library(WARREN_DWARF_LIBRARY dwarf)
mark_as_advanced(WARREN_DWARF_HEADERS WARREN_DWARF_LIBRARY)
if(WARREN_DWARF_HEADERS AND WARREN_DWARF_LIBRARY)
  target_sources(warren PRIVATE layouts/debug_info.cpp)
  target_include_directories(warren SYSTEM PRIVATE ${WARREN_DWARF_HEADERS})
  target_link_libraries(warren PRIVATE ${WARREN_DWARF_LIBRARY})
else()
  message(STATUS "Warren: libdwarf was not found, so no module can be RELOADABLE")
  target_sources(warren PRIVATE layouts/debug_info_absent.cpp)
endif()

# Scripts are checked by the Lua that runs them, which runtime/lua finds.
set(lua warren_library::lua)
target_link_libraries(warren PRIVATE $<TARGET_NAME_IF_EXISTS:${lua}>)
set_source_files_properties(scripts.cpp
  PROPERTIES COMPILE_DEFINITIONS WARREN_HAS_LUA=$<TARGET_EXISTS:${lua}>)

# `explain` asks a real world, so that it cannot disagree with one.
warren_compile_format(manifest manifest_code)
target_sources(warren PRIVATE ${manifest_code})
target_include_directories(warren SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warren PRIVATE warren::core protobuf::libprotobuf)

# The starter project is compiled in, so `new` works wherever the command is copied.
set(starter ${PROJECT_SOURCE_DIR}/templates/starter)
file(GLOB starter_files CONFIGURE_DEPENDS RELATIVE "${starter}" "${starter}/.gitignore"
     "${starter}/*.txt" "${starter}/*.md" "${starter}/*/*.proto" "${starter}/*/*.cpp"
     "${starter}/*/*.yml" "${starter}/.luarc.json" "${starter}/.vscode/*.json")
set(starter_rows "")
foreach(name IN LISTS starter_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${starter}/${name}")
  file(READ "${starter}/${name}" text)
  string(APPEND starter_rows "      {\"${name}\", R\"starter(${text})starter\"},\n")
endforeach()
configure_file(starter.cpp.in starter.cpp @ONLY)
target_sources(warren PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/starter.cpp)

# The command finds the rest from its own place.
include(GNUInstallDirs)
set(place_STOCK_TEMPLATES "${CMAKE_INSTALL_FULL_DATADIR}/warren/templates/scene")
set(place_PACKAGE "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/Warren")
set(place_PREFIX "${CMAKE_INSTALL_PREFIX}")
foreach(name IN ITEMS STOCK_TEMPLATES PACKAGE PREFIX)
  file(RELATIVE_PATH relative "${CMAKE_INSTALL_FULL_BINDIR}" "${place_${name}}")
  set_property(SOURCE installation.cpp
               APPEND PROPERTY COMPILE_DEFINITIONS "WARREN_${name}=\"${relative}\"")
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warren/templates)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/templates/entities
     ${PROJECT_BINARY_DIR}/share/warren/templates/scene SYMBOLIC RESULT stock_link)
# Most users of Windows may not make links.
if(NOT stock_link EQUAL 0)
  file(COPY ${PROJECT_SOURCE_DIR}/templates/entities/ DESTINATION ${PROJECT_BINARY_DIR}/share/warren/templates/scene)
endif()
