add_test(NAME ManualTest.TheReadmeQuotesTheFleetExample
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme_quotes.cmake)

# Compiles the examples of the manual's runtime pages. A block that starts with `// name.ext` is
# that file; the other C++ blocks are joined into examples.inc.
if(NOT TARGET warren::parallel)
  message(STATUS "Warren: the manual's examples need oneTBB, so they are not checked")
  return()
endif()

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
set(examples "")
foreach(page IN ITEMS world systems events)
  set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} rest)
  while(rest MATCHES "```(cpp|proto)\n([^`]*)```(.*)")
    set(block "${CMAKE_MATCH_2}")
    set(rest "${CMAKE_MATCH_3}")
    if(block MATCHES "^// ([a-z_]+\\.[a-z]+)\n")
      file(CONFIGURE OUTPUT ${out}/${CMAKE_MATCH_1} CONTENT "@block@" @ONLY)
    else()
      string(APPEND examples "${block}\n")
    endif()
  endwhile()
endforeach()
file(CONFIGURE OUTPUT ${out}/examples.inc CONTENT "@examples@" @ONLY)

test_module(game PROTO_PATH ${out} PROTOS ${out}/game.proto ${out}/game_events.proto)
target_include_directories(game PUBLIC ${out})
warren_test(manual_test SOURCES manual_test.cpp LIBRARIES game warren::parallel)
# The examples and their tests are one file, whose systems belong to that module.
target_compile_definitions(manual_test PRIVATE WARREN_MODULE_SYSTEMS=warren_module_systems_game)
