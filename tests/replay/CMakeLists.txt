add_library(replay_fuzz_target STATIC fuzz_target.cpp)
warren_own_target(replay_fuzz_target)
target_link_libraries(replay_fuzz_target PUBLIC base_templates warren::replay)
warren_fuzzer(recording FuzzRecording replay_fuzz_target)
if(WARREN_FUZZERS)
  return()
endif()

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} debugging)
test_module(replay_suite SOURCES debugging_test.cpp DEPENDS base_templates web)
target_include_directories(replay_suite PRIVATE ${out})
target_link_libraries(replay_suite PRIVATE warren::replay warren_test_workspace)
warren_test(replay_test SOURCES file_test.cpp host_property_test.cpp recorder_test.cpp
            LIBRARIES ecology replay_fuzz_target replay_suite warren::platform warren::save
                      warren::scene)
target_compile_definitions(replay_test PRIVATE WARREN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

find_program(WARREN_TEST_GDB gdb)
if(WARREN_TEST_GDB AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  test_module(debugged SOURCES debugged.cpp DEPENDS kit)
  target_compile_options(debugged PRIVATE -g)
  add_executable(debugged_game debugged_main.cpp)
  warren_own_target(debugged_game)
  target_link_libraries(debugged_game PRIVATE debugged)
  add_test(NAME Debugger.PrintsEntitiesAndTerms
           COMMAND ${WARREN_TEST_GDB} -nx -batch -ex "source ${PROJECT_SOURCE_DIR}/tools/gdb/warren.py"
                   -ex "break debugged::Look::Run" -ex run -ex "print inputs" $<TARGET_FILE:debugged_game>)
  string(JOIN ".*" printed "self = [^,]*#2v2" "health = \\{points = 7\\}" "shield = absent"
         "target = \\{entity = null\\}" "speed = \\{value = 1\\}" "buff = \\{power = 3"
         "buffs = 2 instances = \\{\\{power = 3" "\\{power = 4")
  set_tests_properties(Debugger.PrintsEntitiesAndTerms PROPERTIES PASS_REGULAR_EXPRESSION "${printed}")
endif()
