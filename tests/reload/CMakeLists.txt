set(import_rig "sh ${CMAKE_CURRENT_SOURCE_DIR}/import_rig.sh")
if(WIN32)
  file(TO_NATIVE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/import_rig.bat" import_rig)
endif()
timed_module(derby_parts TEMPLATES parts)
timed_module(derby RELOADABLE PROTO_PATH proto PROTOS proto/derby.proto SOURCES systems.cpp
             TEMPLATES entities DEFAULTS defaults.yml MODELS models DEPENDS derby_parts
             LIMITS max_nesting=40
             IMPORTERS "rig=${import_rig}")
target_include_directories(derby PUBLIC proto)
test_module(derby_rival PROTO_PATH proto PROTOS proto/rival.proto)

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} reload)
warren_test(reload_test
            SOURCES following_test.cpp inputs_test.cpp random_edits_test.cpp systems_test.cpp
                    templates_test.cpp
            LIBRARIES derby derby_rival warren::platform warren::reload)
target_include_directories(reload_test PRIVATE ${out})
set(folders "RELOAD_SOURCE_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}\""
            "RELOAD_SUFFIX=\"${CMAKE_SHARED_MODULE_SUFFIX}\""
            "RELOAD_BUILD_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
target_compile_definitions(reload_test PRIVATE ${folders}
  "RELOAD_READS_GLTF=$<BOOL:$<TARGET_PROPERTY:warren_authoring,WARREN_READS_GLTF>>")

# Builds the library <name>.systems as RELOADABLE would for `module`, had its only source been `source`.
function(edited_systems name module source)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/derby.warren)
  add_library(derby_${name} MODULE ${source} ${generated}/derby.systems.cpp)
  warren_own_target(derby_${name})
  add_dependencies(derby_${name} derby)
  add_dependencies(reload_test derby_${name})
  target_include_directories(derby_${name} PRIVATE $<TARGET_PROPERTY:derby,INCLUDE_DIRECTORIES>)
  target_compile_definitions(derby_${name} PRIVATE $<TARGET_PROPERTY:derby,COMPILE_DEFINITIONS> ${ARGN})
  target_compile_options(derby_${name} PRIVATE -O0)
  _warren_import_from_host(derby_${name})
  set(layouts ${generated}/warren_module_layouts_derby.txt)
  set_target_properties(derby_${name} PROPERTIES LINK_DEPENDS ${layouts})
  _warren_tool(warren command dependency)
  add_custom_command(TARGET derby_${name} POST_BUILD VERBATIM
    COMMAND ${command} label-library $<TARGET_FILE:derby_${name}> ${module} ${layouts}
            ${name}.systems${CMAKE_SHARED_MODULE_SUFFIX})
endfunction()

edited_systems(second derby systems.cpp DERBY_VERSION=2)
edited_systems(cycle derby faulty_systems.cpp)
edited_systems(missing derby faulty_systems.cpp DERBY_MISSING)
edited_systems(foreign derby_rival faulty_systems.cpp)
add_subdirectory(changed)
add_dependencies(reload_test derby_changed_systems)

add_executable(reload_benchmark EXCLUDE_FROM_ALL ../benchmark/reload/reload_benchmark.cpp)
warren_own_target(reload_benchmark)
target_compile_definitions(reload_benchmark PRIVATE ${folders})
target_link_libraries(reload_benchmark PRIVATE derby warren::reload)
add_dependencies(reload_benchmark derby_second)

if(WARREN_INSTALL)
  # The tests above are built by this build's generator, so this one uses Make.
  add_test(NAME Consumer.SwapsRebuiltSystemsThreeTimes
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/rebuild.sh)
  set_tests_properties(Consumer.SwapsRebuiltSystemsThreeTimes PROPERTIES LABELS consumer_matrix ENVIRONMENT
    "CMAKE_GENERATOR=Unix Makefiles;CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS};WARREN_BUILD=${PROJECT_BINARY_DIR}")
endif()
