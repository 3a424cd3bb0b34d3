function(quotes_test name page project)
  add_test(NAME ManualTest.${name}
    COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/${page}
            -DPROJECT=${PROJECT_SOURCE_DIR}/${project} -P ${CMAKE_CURRENT_SOURCE_DIR}/quotes.cmake)
endfunction()
quotes_test(TheReadmeQuotesTheFleetExample README.md examples/fleet)
quotes_test(TheCMakePageQuotesTheStarter docs/cmake.md templates/starter)
quotes_test(TheCommandPageQuotesTheStarter docs/command.md templates/starter)
add_test(NAME ManualTest.EveryLinkLeadsSomewhere COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links.py)

# Compiles the examples of the manual's runtime pages.
if(NOT TARGET warren::parallel)
  message(STATUS "Warren: the manual's examples need oneTBB, so they are not checked")
  return()
endif()

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} world systems events)
extract_examples(${out}/reflection reflection)

test_module(game PROTO_PATH ${out} PROTOS ${out}/game.proto ${out}/game_events.proto)
target_include_directories(game PUBLIC ${out})
warren_test(manual_test SOURCES manual_test.cpp reflection_test.cpp
            LIBRARIES game warren::parallel)
# The examples and their tests are one file, whose systems belong to that module.
target_compile_definitions(manual_test PRIVATE WARREN_MODULE_SYSTEMS=warren_module_systems_game)
