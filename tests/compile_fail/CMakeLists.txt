# This shows that the cases compile without their mistakes.
test_module(compile_fail_control SOURCES cases.cpp DEPENDS web)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cases.cpp)
file(STRINGS cases.cpp cases REGEX "if defined")
foreach(case IN LISTS cases)
  string(REGEX MATCH "defined\\(([A-Za-z]+)\\) +// (.*)" matched "${case}")
  add_test(NAME CompileFail.${CMAKE_MATCH_1} COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -D${CMAKE_MATCH_1}
            -DWARREN_MODULE_SYSTEMS=systems
            "-I$<JOIN:$<TARGET_PROPERTY:compile_fail_control,INCLUDE_DIRECTORIES>,;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/cases.cpp)
  set_tests_properties(CompileFail.${CMAKE_MATCH_1} PROPERTIES
    PASS_REGULAR_EXPRESSION "error: static.assert[^\n]*warren: ${CMAKE_MATCH_2}")
endforeach()
