if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  find_program(WARREN_OTHER_COMPILER clang++)
else()
  find_program(WARREN_OTHER_COMPILER g++)
endif()

_warren_tool(warren command command_dependency)
_warren_tool(protoc-gen-warren plugin plugin_dependency)

add_library(warren_test_workspace STATIC workspace.cpp)
warren_own_target(warren_test_workspace)
target_include_directories(warren_test_workspace PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(warren_test_workspace PRIVATE GTest::gtest)
target_compile_definitions(warren_test_workspace PRIVATE
  "WARREN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "WARREN_PLUGIN=\"${plugin}\""
  "WARREN_PROTOC=\"${WARREN_PROTOC}\""
  "WARREN_OTHER_COMPILER=\"${WARREN_OTHER_COMPILER}\"")
target_compile_definitions(warren_test_workspace PUBLIC
  "WARREN_BUILD_DIR=\"${PROJECT_BINARY_DIR}\""
  "WARREN_CMAKE=\"${CMAKE_COMMAND}\""
  "WARREN_COMMAND=\"${command}\""
  "WARREN_COMPILER=\"${CMAKE_CXX_COMPILER}\""
  "WARREN_CXX_FLAGS=\"${CMAKE_CXX_FLAGS}\"")
if(WARREN_HOST_TOOLS)
  return()
endif()
add_dependencies(warren_test_workspace ${command_dependency} ${plugin_dependency})

file(GLOB samples CONFIGURE_DEPENDS schemas/sample/*.proto)
warren_add_module(generator_samples PROTO_PATH schemas PROTOS ${samples} SOURCES hooks.cpp)
warren_own_target(generator_samples)
target_include_directories(generator_samples PUBLIC ${PROJECT_SOURCE_DIR}/tests)

warren_test(generator_test
  SOURCES
    add_module_test.cpp
    corpus_test.cpp
    faults_test.cpp
    plugin_test.cpp
    real_schemas_test.cpp
    recursion_test.cpp
    same_tables.cpp
    structs_test.cpp
    tables_test.cpp
    wire_judge.cpp
  LIBRARIES
    generator_samples warren_schema_tools warren_test_workspace protobuf::libprotobuf
    ${CMAKE_DL_LIBS})
if(WARREN_INSTALL)
  target_sources(generator_test PRIVATE installed_module_test.cpp)
endif()
