# Two versions of one game. Their types have the same names, so the first is a program of its own.
test_module(saga1 PROTO_PATH saga1 PROTOS saga1/saga.proto TEMPLATES saga1)
test_module(saga2 PROTO_PATH saga2 PROTOS saga2/saga.proto TEMPLATES saga2)
add_executable(save_saga1 saga1/main.cpp)
target_link_libraries(save_saga1 PRIVATE saga1 warren::save)

add_executable(save_resumer resumer.cpp)
target_link_libraries(save_resumer PRIVATE ecology warren::scene warren::save)

add_library(save_fuzz_target STATIC fuzz_target.cpp)
target_link_libraries(save_fuzz_target PUBLIC saga2 warren::save)
warren_fuzzer(save FuzzSave save_fuzz_target)

foreach(target save_saga1 save_resumer save_fuzz_target)
  warren_own_target(${target})
  target_compile_options(${target} PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<NOT:$<BOOL:${WARREN_FUZZERS}>>>:-O0>)
endforeach()

if(WARREN_FUZZERS)
  return()
endif()

extract_examples(${CMAKE_CURRENT_BINARY_DIR}/manual saves)
test_module(save_suite SOURCES save_test.cpp DEPENDS base_templates)
target_link_libraries(save_suite PRIVATE warren::save warren::scene warren_test_workspace)
target_include_directories(save_suite PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manual
                           ${PROJECT_SOURCE_DIR}/runtime/save/src)
test_module(sections_suite SOURCES sections_test.cpp DEPENDS base_templates warren::save)
warren_test(save_test
  SOURCES damage_test.cpp evolution_test.cpp excerpt_test.cpp large_level_test.cpp resume_test.cpp
          template_edit_test.cpp
  LIBRARIES ecology save_fuzz_target save_suite sections_suite warren::platform warren::scene
            warren_test_workspace)
# These make each version of a game from text, which takes the generator's libraries.
if(TARGET warren_schema_tools)
  target_sources(save_test PRIVATE
    game_build.cpp matching_test.cpp passage_test.cpp retyping_test.cpp trees_test.cpp)
  target_link_libraries(save_test PRIVATE warren::authoring warren_schema_tools)
endif()
target_compile_definitions(save_test PRIVATE
  WARREN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  WARREN_SAGA1="$<TARGET_FILE:save_saga1>"
  WARREN_RESUMER="$<TARGET_FILE:save_resumer>")
add_dependencies(save_test save_saga1 save_resumer)
