warren_test(command_test
  SOURCES compat_test.cpp docs_test.cpp new_test.cpp project_test.cpp stubs_test.cpp usage_test.cpp
  LIBRARIES warren_test_workspace)
target_compile_definitions(command_test PRIVATE "WARREN_CMAKE=\"${CMAKE_COMMAND}\""
  WARREN_CHECKS_LUA=$<TARGET_EXISTS:warren::lua>
  WARREN_READS_GLTF=$<BOOL:$<TARGET_PROPERTY:warren_authoring,WARREN_READS_GLTF>>)
