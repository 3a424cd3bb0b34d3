if(WARREN_HOST_TOOLS)
  return()
endif()

# A file under verbs/ registers its own verb.
add_executable(warren
  console.cpp
  help.cpp
  main.cpp
  project_schema.cpp
  verb.cpp
)
add_executable(warren::warren ALIAS warren)
warren_own_target(warren)
set_target_properties(warren PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_source_files_properties(main.cpp
  PROPERTIES COMPILE_DEFINITIONS "WARREN_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(warren PRIVATE warren_generator)
if(TARGET warren::authoring)
  target_sources(warren PRIVATE verbs/embed.cpp)
  target_link_libraries(warren PRIVATE warren::authoring)
endif()
