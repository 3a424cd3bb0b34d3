set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} physics)

test_module(physics_lab PROTO_PATH . PROTOS lab.proto SOURCES lab.cpp TEMPLATES entities
            DEPENDS warren::physics GTest::gmock)
test_module(physics_manual SOURCES manual_test.cpp TEMPLATES ${out} DEPENDS physics_lab)
target_include_directories(physics_manual PRIVATE ${out})
warren_test(physics_test SOURCES bodies_test.cpp restore_test.cpp survey_test.cpp world_test.cpp
            LIBRARIES physics_manual warren::save)
target_include_directories(physics_test PRIVATE ${PROJECT_SOURCE_DIR}/runtime/physics/src)

add_executable(physics_benchmark EXCLUDE_FROM_ALL ../benchmark/physics/main.cpp)
warren_own_target(physics_benchmark)
set_target_properties(physics_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(physics_benchmark PRIVATE warren::physics)
