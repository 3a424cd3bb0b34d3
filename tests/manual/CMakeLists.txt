add_test(NAME ManualTest.TheReadmeQuotesTheFleetExample
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme_quotes.cmake)

# Compiles the examples of the manual's runtime pages.
if(NOT TARGET warren::parallel)
  message(STATUS "Warren: the manual's examples need oneTBB, so they are not checked")
  return()
endif()

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} world systems events)

test_module(game PROTO_PATH ${out} PROTOS ${out}/game.proto ${out}/game_events.proto)
target_include_directories(game PUBLIC ${out})
warren_test(manual_test SOURCES manual_test.cpp LIBRARIES game warren::parallel)
# The examples and their tests are one file, whose systems belong to that module.
target_compile_definitions(manual_test PRIVATE WARREN_MODULE_SYSTEMS=warren_module_systems_game)
