# Test code is not optimised, and neither are the modules that hold it.
function(test_module name)
  warren_add_module(${name} ${ARGN})
  warren_own_target(${name})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
endfunction()

test_module(kit PROTO_PATH proto PROTOS proto/kit.proto proto/kit_events.proto SOURCES kit.cpp
            DEPENDS GTest::gmock)
target_include_directories(kit PUBLIC proto)

# A world runs all of a module's systems, so each file of tests is a module of its own.
set(suites entities events hooks)
foreach(suite IN LISTS suites)
  test_module(${suite}_suite SOURCES ${suite}_test.cpp DEPENDS kit)
endforeach()
list(TRANSFORM suites APPEND _suite)

warren_test(core_test SOURCES math_test.cpp LIBRARIES ${suites})
