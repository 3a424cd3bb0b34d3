# Building the sample project here too gives the linter its compile commands.
add_subdirectory(project)

# Runs a script that builds a copy of the sample project, with this build's compiler and flags.
function(consumer_test name script generator)
  add_test(NAME Consumer.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set(environment
    "CMAKE_GENERATOR=${generator}" "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}"
    "WARREN_BUILD=${PROJECT_BINARY_DIR}" "WARREN_CHECKOUT=${PROJECT_SOURCE_DIR}")
  set_tests_properties(Consumer.${name} PROPERTIES ENVIRONMENT "${environment}" LABELS consumer)
endfunction()

consumer_test(BuildsAsASubproject subproject.sh Ninja)
if(WARREN_INSTALL)
  consumer_test(RebuildsExactlyWithNinja installed.sh Ninja)
  consumer_test(RebuildsExactlyWithMake installed.sh "Unix Makefiles")
endif()
