if(WARREN_HOST_TOOLS)
  return()
endif()

# A file under verbs/ registers its own verb.
add_executable(warren
  console.cpp
  help.cpp
  main.cpp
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
  verbs/json_schema.cpp
  verbs/lock.cpp
  verbs/lua_annotations.cpp
  verbs/show.cpp
  verbs/stubs.cpp
)
add_executable(warren::warren ALIAS warren)
warren_own_target(warren)
set_target_properties(warren PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(main.cpp
  PROPERTIES COMPILE_DEFINITIONS "WARREN_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(warren PRIVATE warren_schema_tools warren::authoring)

# The command finds the stock templates from its own place, in the build folder as when installed.
include(GNUInstallDirs)
file(RELATIVE_PATH stock "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/warren/templates/scene")
set_source_files_properties(project_templates.cpp
  PROPERTIES COMPILE_DEFINITIONS "WARREN_STOCK_TEMPLATES=\"${stock}\"")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warren/templates)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/templates/entities
     ${PROJECT_BINARY_DIR}/share/warren/templates/scene SYMBOLIC RESULT stock_link)
