# Building these projects here too gives the linter their compile commands.
add_subdirectory(project)
set(starter ${PROJECT_SOURCE_DIR}/templates/starter)
warren_add_module(gameplay
  PROTO_PATH ${starter}/proto
  PROTOS ${starter}/proto/components.proto ${starter}/proto/events.proto
  SOURCES ${starter}/src/systems.cpp ${starter}/src/main.cpp)
warren_own_target(gameplay)
target_compile_options(gameplay PRIVATE -O0)

# Runs a script that builds a project outside the checkout, with this build's compiler and flags.
# The label is `consumer`, or `consumer_matrix` for one that only `.ci/full` runs.
function(consumer_test label name generator script)
  add_test(NAME Consumer.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set(environment
    "CMAKE_GENERATOR=${generator}" "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}"
    "WARREN_BUILD=${PROJECT_BINARY_DIR}" "WARREN_CHECKOUT=${PROJECT_SOURCE_DIR}")
  set_tests_properties(Consumer.${name} PROPERTIES ENVIRONMENT "${environment}" LABELS ${label})
endfunction()

consumer_test(consumer_matrix BuildsWithFetchContent Ninja subproject.sh FetchContent)
consumer_test(consumer_matrix BuildsAsASubdirectory Ninja subproject.sh subdirectory)
# It is the longest test, so it starts first.
set_tests_properties(Consumer.BuildsWithFetchContent PROPERTIES COST 1000)
if(TARGET warren)
  set(reads_gltf "$<BOOL:$<TARGET_PROPERTY:warren_authoring,WARREN_READS_GLTF>>")
  consumer_test(consumer MissesNoFileWithNinja Ninja inputs.sh ${reads_gltf})
  consumer_test(consumer_matrix MissesNoFileWithMake "Unix Makefiles" inputs.sh ${reads_gltf})
endif()
if(WARREN_INSTALL)
  extract_examples(${CMAKE_CURRENT_BINARY_DIR}/storm extending)
  consumer_test(consumer KeepsSystemsHoweverAModuleIsLinked Ninja linking.sh)
  consumer_test(consumer ExtendsWarrenFromPublicHeaders Ninja extending.sh
                ${CMAKE_CURRENT_BINARY_DIR}/storm)
  consumer_test(consumer_matrix RebuildsExactlyWithNinja Ninja installed.sh)
  consumer_test(consumer_matrix RebuildsExactlyWithMake "Unix Makefiles" installed.sh)
  if(TARGET warren::inspector)
    consumer_test(consumer TheTutorialWorksAsWritten "Unix Makefiles" tutorial.py)
    consumer_test(consumer TheManualsCommandsWorkAsWritten Ninja manual_commands.py)
  endif()
  consumer_test(consumer_matrix StartsAProjectFromTheArchive Ninja packages.sh TGZ)
  if(WARREN_DPKG_SHLIBDEPS)
    consumer_test(consumer_matrix StartsAProjectFromTheDebianPackage Ninja packages.sh DEB)
  else()
    message(STATUS "Warren: dpkg-shlibdeps was not found, so the Debian package is not tested")
  endif()
endif()
