if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  find_program(WARREN_OTHER_COMPILER clang++)
else()
  find_program(WARREN_OTHER_COMPILER g++)
endif()

_warren_tool(warren command command_dependency)
_warren_tool(protoc-gen-warren plugin plugin_dependency)
set(protoc "${WARREN_PROTOC}")
set(tools ${command_dependency} ${plugin_dependency})
# The tools that this build makes are the ones to test, even if it runs others itself.
if(TARGET warren AND WARREN_HOST_TOOLS)
  set(command $<TARGET_FILE:warren>)
  set(plugin $<TARGET_FILE:protoc-gen-warren>)
  set(protoc $<TARGET_FILE:protobuf::protoc>)
  set(tools warren protoc-gen-warren)
endif()
list(TRANSFORM CMAKE_CROSSCOMPILING_EMULATOR REPLACE ".+" "\"\\0\"" OUTPUT_VARIABLE emulator)
list(JOIN emulator "," emulator)

add_library(warren_test_workspace STATIC workspace.cpp
            run_program_$<IF:$<PLATFORM_ID:Windows>,windows,posix>.cpp)
warren_own_target(warren_test_workspace)
target_include_directories(warren_test_workspace PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(warren_test_workspace PUBLIC warren::platform PRIVATE GTest::gtest)
target_compile_definitions(warren_test_workspace PRIVATE
  "WARREN_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "WARREN_PLUGIN=\"${plugin}\""
  "WARREN_PROTOC=\"${protoc}\""
  "WARREN_EMULATOR=${emulator}"
  "WARREN_OTHER_COMPILER=\"${WARREN_OTHER_COMPILER}\"")
target_compile_definitions(warren_test_workspace PUBLIC
  "WARREN_BUILD_DIR=\"${PROJECT_BINARY_DIR}\""
  "WARREN_CMAKE=\"${CMAKE_COMMAND}\""
  "WARREN_COMMAND=\"${command}\""
  "WARREN_COMPILER=\"${CMAKE_CXX_COMPILER}\""
  "WARREN_CXX_FLAGS=\"${CMAKE_CXX_FLAGS}\"")
if(NOT TARGET warren)
  return()
endif()
add_dependencies(warren_test_workspace ${tools})

file(GLOB samples CONFIGURE_DEPENDS schemas/sample/*.proto)
warren_add_module(generator_samples PROTO_PATH schemas PROTOS ${samples} SOURCES hooks.cpp)
warren_own_target(generator_samples)
target_include_directories(generator_samples PUBLIC ${PROJECT_SOURCE_DIR}/tests)

warren_test(generator_test
  SOURCES
    add_module_test.cpp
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
# It loads what it compiles.
if(UNIX)
  target_sources(generator_test PRIVATE corpus_test.cpp)
endif()
if(WARREN_INSTALL)
  target_sources(generator_test PRIVATE installed_module_test.cpp)
endif()
