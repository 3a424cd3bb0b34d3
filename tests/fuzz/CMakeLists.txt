if(NOT TARGET authoring_workshop)
  return()
endif()

add_library(fuzz_targets STATIC targets.cpp)
warren_own_target(fuzz_targets)
target_link_libraries(fuzz_targets PUBLIC authoring_workshop)

warren_test(fuzz_replay_test SOURCES replay_test.cpp LIBRARIES fuzz_targets)

option(WARREN_FUZZERS "Build the libFuzzer programs; needs clang" OFF)
if(NOT WARREN_FUZZERS)
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
foreach(target warren_schema warren_authoring)
  target_compile_options(${target} PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
                         -fsanitize=fuzzer-no-link ${sanitizers})
endforeach()

foreach(name Template Vent)
  string(TOLOWER ${name}_fuzzer program)
  add_executable(${program} fuzzer_main.cpp)
  warren_own_target(${program})
  target_compile_definitions(${program} PRIVATE WARREN_FUZZ_TARGET=Fuzz${name})
  target_link_libraries(${program} PRIVATE fuzz_targets)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer ${sanitizers})
endforeach()
