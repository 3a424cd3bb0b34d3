find_package(GTest REQUIRED)
include(GoogleTest)

# Declares a GoogleTest program: warren_test(NAME SOURCES file... LIBRARIES target...).
# Its tests have the label NAME.
function(warren_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  warren_own_target(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  # Optimising test code takes far longer than it saves.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${name})
endfunction()

include(fuzz/fuzzer.cmake)
include(manual/extract.cmake)

add_subdirectory(consumer)
add_subdirectory(conventions)
add_subdirectory(examples)
add_subdirectory(schema)
add_subdirectory(platform)
add_subdirectory(generator)
add_subdirectory(command)
add_subdirectory(authoring)
add_subdirectory(fuzz)
add_subdirectory(core)
add_subdirectory(scene)
add_subdirectory(compile_fail)
add_subdirectory(manual)
foreach(module IN ITEMS save reload physics lua net inspector)
  if(TARGET warren::${module})
    add_subdirectory(${module})
  endif()
endforeach()
