if(NOT TARGET warren)
  return()
endif()

add_library(authoring_workshop STATIC probe.cpp workshop.cpp)
warren_own_target(authoring_workshop)
target_include_directories(authoring_workshop PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(authoring_workshop PUBLIC warren::authoring warren_schema_tools)
target_compile_definitions(authoring_workshop PUBLIC
  WARREN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  WARREN_READS_GLTF=$<BOOL:$<TARGET_PROPERTY:warren_authoring,WARREN_READS_GLTF>>)

warren_add_module(garage PROTO_PATH proto
  PROTOS proto/garage.proto proto/garage_components.proto proto/garage_events.proto
  SOURCES spawn_test.cpp TEMPLATES entities DEFAULTS defaults.yml)
warren_own_target(garage)
target_compile_options(garage PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_link_libraries(garage PRIVATE authoring_workshop warren::save GTest::gmock)
# The page's C++. command_test.py checks its other examples.
extract_examples(${CMAKE_CURRENT_BINARY_DIR}/manual templates templates/tools)
target_include_directories(garage PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manual)

warren_add_module(atelier PROTO_PATH editing PROTOS editing/atelier.proto)
warren_own_target(atelier)

warren_test(authoring_test
  SOURCES cases_test.cpp files_test.cpp incremental_test.cpp inheritance_test.cpp
          meshes_test.cpp random_edits_test.cpp show_save_test.cpp editing/bench.cpp
          editing/edit_property_test.cpp editing/edit_test.cpp editing/styled_level.cpp
  LIBRARIES atelier authoring_workshop garage warren::platform warren::save)

# tests/schema makes a decimal-comma locale there.
target_compile_definitions(authoring_test PRIVATE WARREN_LOCALES="${PROJECT_BINARY_DIR}/tests/schema")

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The linker takes this file's function rather than the library's, as in a build without nlohmann_json.
set(authoring_source ${PROJECT_SOURCE_DIR}/runtime/authoring/src)
warren_test(authoring_without_gltf_test
  SOURCES without_gltf_test.cpp ${authoring_source}/models/gltf_absent.cpp
  LIBRARIES authoring_workshop)
target_include_directories(authoring_without_gltf_test PRIVATE ${authoring_source})
# A linker may take the library's object too, for an inline function that it shares with others.
target_link_options(authoring_without_gltf_test PRIVATE LINKER:--allow-multiple-definition)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)
warren_test(authoring_yaml_test SOURCES yaml_peer_test.cpp LIBRARIES warren::authoring PkgConfig::libyaml)
target_include_directories(authoring_yaml_test PRIVATE ${authoring_source})

# Debian installs the validator for the system's own Python.
find_program(WARREN_TEST_PYTHON python3 HINTS /usr/bin)
foreach(suite Verbs Terminal Importers JsonSchema UsagiCorpus TerasologyCorpus)
  add_test(NAME TemplateCommands.${suite}
    COMMAND ${WARREN_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py $<TARGET_FILE:warren> ${suite})
  set_tests_properties(TemplateCommands.${suite} PROPERTIES SKIP_RETURN_CODE 77 LABELS authoring_test
                       ENVIRONMENT "WARREN_CMAKE=${CMAKE_COMMAND};CXX=${CMAKE_CXX_COMPILER}"
                       DISABLED $<NOT:$<BOOL:${WARREN_TEST_PYTHON}>>)
endforeach()
