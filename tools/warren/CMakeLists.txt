if(WARREN_HOST_TOOLS)
  return()
endif()

# A file under verbs/ registers its own verb.
add_executable(warren
  console.cpp
  help.cpp
  layouts/debug_info.cpp
  layouts/layout_probe.cpp
  main.cpp
  manifest.cpp
  project_schema.cpp
  project_templates.cpp
  verb.cpp
  verbs/check.cpp
  verbs/compat.cpp
  verbs/compile.cpp
  verbs/diff.cpp
  verbs/docs.cpp
  verbs/dump.cpp
  verbs/embed.cpp
  verbs/explain.cpp
  verbs/json_schema.cpp
  verbs/lock.cpp
  verbs/lua_annotations.cpp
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

# `explain` asks a real world, so that it cannot disagree with one.
set(manifest_schema ${PROJECT_SOURCE_DIR}/proto/warren/formats/manifest.proto)
set(manifest_code ${CMAKE_CURRENT_BINARY_DIR}/warren/formats/manifest.pb)
add_custom_command(OUTPUT ${manifest_code}.cc ${manifest_code}.h
  COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR}/proto --cpp_out=. ${manifest_schema}
  DEPENDS ${manifest_schema} protobuf::protoc
  VERBATIM)
set_source_files_properties(${manifest_code}.cc PROPERTIES COMPILE_OPTIONS "-w;-O0")
target_sources(warren PRIVATE ${manifest_code}.cc)
target_include_directories(warren SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warren PRIVATE warren::core protobuf::libprotobuf)

# The command finds the stock templates from its own place, in the build folder as when installed.
include(GNUInstallDirs)
file(RELATIVE_PATH stock "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/warren/templates/scene")
set_source_files_properties(project_templates.cpp
  PROPERTIES COMPILE_DEFINITIONS "WARREN_STOCK_TEMPLATES=\"${stock}\"")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warren/templates)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/templates/entities
     ${PROJECT_BINARY_DIR}/share/warren/templates/scene SYMBOLIC RESULT stock_link)
