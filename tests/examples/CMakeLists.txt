# fleet.txt is worked out from the example's templates, not recorded from a run.
add_test(NAME Examples.FleetSailsTurnsAndFires
         COMMAND bash -o pipefail -c [["$0" 2>&1 | diff -u "$1" -]]
                 $<TARGET_FILE:fleet> ${CMAKE_CURRENT_SOURCE_DIR}/fleet.txt)

if(NOT TARGET tanks)
  return()
endif()

warren_test(tanks_test SOURCES tanks_test.cpp
            LIBRARIES tanks_play tanks_view warren::parallel warren::save warren::net)
# The long matches are quick only when the game is optimised.
target_compile_definitions(tanks_test PRIVATE TANKS_OPTIMISED=$<CONFIG:Release>)

add_test(NAME Tanks.CommandLine
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tanks_command.sh $<TARGET_FILE:tanks>)
set_tests_properties(Tanks.CommandLine PROPERTIES LABELS tanks_test)

if(WARREN_INSTALL)
  add_test(NAME Consumer.BuildsTanksOutside
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tanks_installed.sh ${PROJECT_BINARY_DIR}
                   ${PROJECT_SOURCE_DIR}/examples/tanks)
  set_tests_properties(Consumer.BuildsTanksOutside PROPERTIES LABELS consumer_matrix
                       ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()
