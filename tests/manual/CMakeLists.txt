function(quotes_test name page project languages)
  add_test(NAME ManualTest.${name}
    COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/${page} -DLANGUAGES=${languages}
            -DPROJECT=${PROJECT_SOURCE_DIR}/${project} -P ${CMAKE_CURRENT_SOURCE_DIR}/quotes.cmake)
endfunction()
set(code "cpp|proto|yaml|cmake")
quotes_test(TheReadmeQuotesTheFleetExample README.md examples/fleet ${code})
quotes_test(TheCMakePageQuotesTheStarter docs/cmake.md templates/starter ${code})
quotes_test(TheCommandPageQuotesTheStarter docs/command.md templates/starter ${code})
quotes_test(TheReloadPageQuotesItsTest docs/reload.md tests/reload cmake)
quotes_test(TheInspectorPageQuotesItsTest docs/inspector.md tests/inspector yaml)
quotes_test(TheSavesPageQuotesARealDiff docs/saves.md tests/golden/saves text)
_warren_tool(warren command unused)
add_test(NAME ManualTest.EveryCommandExists
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/commands.py ${command})
add_test(NAME ManualTest.EveryLinkLeadsSomewhere COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links.py)

# Compiles the examples of the manual's runtime pages.
if(NOT TARGET warren::parallel)
  message(STATUS "Warren: the manual's examples need oneTBB, so they are not checked")
  return()
endif()

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} world queries world/observers systems events checkpoints links streaming)
extract_examples(${out}/reflection reflection)

test_module(game PROTO_PATH ${out} PROTOS ${out}/game.proto ${out}/game_events.proto
            ${out}/game_links.proto TEMPLATES ${out}/sections DEPENDS warren::save)
target_include_directories(game PUBLIC ${out})
warren_test(manual_test SOURCES manual_test.cpp reflection_test.cpp
            LIBRARIES game warren::parallel warren::save)
# The examples and their tests are one file, whose systems belong to that module.
target_compile_definitions(manual_test PRIVATE WARREN_MODULE_SYSTEMS=warren_module_systems_game)

set(out ${CMAKE_CURRENT_BINARY_DIR}/recipes)
extract_examples(${out} recipes)
test_module(cookbook PROTO_PATH ${out} PROTOS ${out}/cookbook.proto ${out}/cookbook_events.proto
            DEPENDS warren::scene warren::save)
warren_test(recipes_test SOURCES recipes_test.cpp
            LIBRARIES cookbook warren::replay warren_test_workspace)
target_include_directories(recipes_test PRIVATE ${out})
target_compile_definitions(recipes_test PRIVATE
                           WARREN_MODULE_SYSTEMS=warren_module_systems_cookbook)
