timed_module(arena PROTO_PATH proto PROTOS proto/arena.proto SOURCES systems.cpp TEMPLATES entities
             DEPENDS warren::scene)
warren_add_manifest(arena)

extract_examples(${CMAKE_CURRENT_BINARY_DIR}/extracted inspector)
warren_test(inspector_test SOURCES inspector_test.cpp LIBRARIES warren::inspector)
target_include_directories(inspector_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/extracted)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(inspected_game game.cpp)
warren_own_target(inspected_game)
target_link_libraries(inspected_game PRIVATE arena warren::inspector warren::reload warren::replay
                                             warren::save)
if(TARGET warren::physics)
  target_link_libraries(inspected_game PRIVATE warren::physics)
  target_compile_definitions(inspected_game PRIVATE WITH_PHYSICS)
endif()

find_program(WARREN_TEST_PYTHON python3 HINTS /usr/bin)
_warren_tool(warren command unused)
set(environment PYTHONDONTWRITEBYTECODE=1 "WARREN_COMMAND=${command}" "WARREN_CMAKE=${CMAKE_COMMAND}"
                "WARREN_INSPECTED_GAME=$<TARGET_FILE:inspected_game>"
                "WARREN_HAS_PHYSICS=$<TARGET_EXISTS:warren::physics>"
                "WARREN_MANIFEST=${CMAKE_CURRENT_BINARY_DIR}/arena.systems")
foreach(suite IN ITEMS api debugging editor_page explain guards page recovery saving undo)
  add_test(NAME Inspector.${suite}
           COMMAND ${WARREN_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
  set_tests_properties(Inspector.${suite} PROPERTIES SKIP_RETURN_CODE 77 LABELS inspector_test
                       ENVIRONMENT "${environment}" DISABLED $<NOT:$<BOOL:${WARREN_TEST_PYTHON}>>)
endforeach()
