option(WARREN_FUZZERS "Build the libFuzzer programs, as tests/fuzz/run does" OFF)

# Declares <name>_fuzzer, which calls `bool warren::test::<function>(std::string_view)` of `library`.
function(warren_fuzzer name function library)
  if(NOT WARREN_FUZZERS)
    return()
  endif()
  add_executable(${name}_fuzzer ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fuzzer_main.cpp)
  warren_own_target(${name}_fuzzer)
  set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_definitions(${name}_fuzzer PRIVATE WARREN_FUZZ_TARGET=${function})
  target_link_libraries(${name}_fuzzer PRIVATE ${library})
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()
