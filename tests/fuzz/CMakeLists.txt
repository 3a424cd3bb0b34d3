if(NOT TARGET authoring_workshop)
  return()
endif()

add_library(fuzz_targets STATIC targets.cpp)
warren_own_target(fuzz_targets)
target_link_libraries(fuzz_targets PUBLIC authoring_workshop)

warren_test(fuzz_replay_test SOURCES replay_test.cpp LIBRARIES fuzz_targets)

warren_fuzzer(template FuzzTemplate fuzz_targets)
warren_fuzzer(vent FuzzVent fuzz_targets)
