find_package(GTest REQUIRED)
include(GoogleTest)

# Declares a GoogleTest program: warren_test(NAME SOURCES file... LIBRARIES target...).
function(warren_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  warren_own_target(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

add_subdirectory(schema)
add_subdirectory(generator)
add_subdirectory(authoring)
add_subdirectory(core)
