get_target_property(reads_gltf warren_authoring WARREN_READS_GLTF)
if(NOT reads_gltf)
  message(STATUS "Warren: the tests of physics are left out, as they name glTF models")
  return()
endif()

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} physics physics/signals physics/characters physics/joints physics/queries
                 physics/shapes)

test_module(physics_lab PROTO_PATH . PROTOS lab.proto SOURCES lab.cpp TEMPLATES entities MODELS models
            DEPENDS warren::physics GTest::gmock)
test_module(physics_manual SOURCES manual_test.cpp TEMPLATES ${out} DEPENDS physics_lab)
target_include_directories(physics_manual PRIVATE ${out})
warren_test(physics_test
  SOURCES bodies_test.cpp character_test.cpp course_test.cpp extremes_test.cpp joints_test.cpp
          queries_test.cpp repeat_test.cpp restore_test.cpp shapes_test.cpp survey_test.cpp
          world_test.cpp
  LIBRARIES physics_manual warren::authoring warren::replay warren::save)
# Most of the time of compiling each goes on the same headers.
set_target_properties(physics_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
target_compile_definitions(physics_test PRIVATE WARREN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(physics_test PRIVATE ${PROJECT_SOURCE_DIR}/runtime/physics/src)
if(TARGET warren::lua)
  test_module(physics_scripts SOURCES scripts_test.cpp SCRIPTS ${out} DEPENDS physics_lab warren::lua)
  target_include_directories(physics_scripts PRIVATE ${out})
  target_link_libraries(physics_test PRIVATE physics_scripts)
endif()

if(WARREN_HOST_TOOLS)
  return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(single_bullet QUIET IMPORTED_TARGET bullet)
if(NOT TARGET PkgConfig::single_bullet)
  return()
endif()
add_executable(bullet_alone EXCLUDE_FROM_ALL ../benchmark/physics/bullet_alone.cpp)
warren_own_target(bullet_alone)
target_link_libraries(bullet_alone PRIVATE PkgConfig::single_bullet)

add_executable(physics_benchmark EXCLUDE_FROM_ALL ../benchmark/physics/main.cpp)
warren_own_target(physics_benchmark)
set_target_properties(physics_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(physics_benchmark PRIVATE warren::physics warren::save)
target_compile_definitions(physics_benchmark PRIVATE WARREN_BULLET_ALONE="$<TARGET_FILE:bullet_alone>")
add_dependencies(physics_benchmark bullet_alone)
