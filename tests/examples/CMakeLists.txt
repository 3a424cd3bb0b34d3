# fleet.txt is worked out from the example's templates, not recorded from a run.
add_test(NAME Examples.FleetSailsTurnsAndFires
         COMMAND bash -o pipefail -c [["$@" 2>&1 | diff -u --strip-trailing-cr "$0" -]]
                 ${CMAKE_CURRENT_SOURCE_DIR}/fleet.txt ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:fleet>)

if(TARGET keep)
  warren_test(keep_test SOURCES keep_test.cpp LIBRARIES keep_game)
  add_test(NAME Keep.CommandLine
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/keep_command.sh $<TARGET_FILE:keep>)
  set_tests_properties(Keep.CommandLine PROPERTIES LABELS keep_test)
endif()
if(TARGET keep AND WARREN_INSTALL)
  add_test(NAME Consumer.BuildsKeepOutside
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/keep_installed.sh ${PROJECT_BINARY_DIR}
                   ${PROJECT_SOURCE_DIR}/examples/keep)
  set_tests_properties(Consumer.BuildsKeepOutside PROPERTIES LABELS consumer_matrix
                       ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()

if(NOT TARGET tanks)
  return()
elseif(EMSCRIPTEN)
  add_test(NAME Tanks.PlaysInChromium
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tanks_page_test.py $<TARGET_FILE_DIR:tanks>)
  set_tests_properties(Tanks.PlaysInChromium PROPERTIES RUN_SERIAL ON
    ENVIRONMENT "PYTHONDONTWRITEBYTECODE=1;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/inspector")
  return()
endif()

warren_test(tanks_test SOURCES tanks_test.cpp
            LIBRARIES tanks_play tanks_view warren::parallel warren::save warren::net)
# The long matches are quick only when the game is optimised.
target_compile_definitions(tanks_test PRIVATE TANKS_OPTIMISED=$<CONFIG:Release>
                           $<$<NOT:$<TARGET_EXISTS:warren_library::enet>>:WARREN_WITHOUT_ENET>)

if(CMAKE_CROSSCOMPILING)
  add_test(NAME Tanks.PlaysHeadless COMMAND tanks --headless --frames 120)
  return()
endif()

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
