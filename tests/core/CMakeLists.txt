# Test code is not optimised, and neither are the modules that hold it.
function(test_module name)
  timed_module(${name} ${ARGN})
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
endfunction()

# One that a benchmark links too. It stays optimised, because a program keeps one copy of each inline
# function: a module's unoptimised std::string would serve the libraries that are being timed.
function(timed_module name)
  warren_add_module(${name} ${ARGN})
  warren_own_target(${name})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
endfunction()

test_module(kit PROTO_PATH proto PROTOS proto/kit.proto proto/kit_events.proto SOURCES kit.cpp
            DEPENDS GTest::gmock)
target_include_directories(kit PUBLIC proto)

# A world runs all of a module's systems, so each suite of tests is a module of its own.
set(suites entities order reach reflected systems)
foreach(suite IN LISTS suites)
  test_module(${suite}_suite SOURCES ${suite}_test.cpp DEPENDS kit)
endforeach()
list(TRANSFORM suites APPEND _suite)

test_module(events_suite SOURCES events_test.cpp pending_events_test.cpp DEPENDS kit)
test_module(hooks_suite SOURCES exceptions_test.cpp hooks_test.cpp DEPENDS kit)
target_link_libraries(events_suite PRIVATE warren::save)
target_link_libraries(hooks_suite PRIVATE warren::save)
test_module(journal_suite SOURCES changed_test.cpp follower_test.cpp find_test.cpp DEPENDS kit)
test_module(extension_suite SOURCES checkpoint_test.cpp extension_test.cpp DEPENDS kit)
target_link_libraries(extension_suite PRIVATE warren::save)
list(APPEND suites events_suite extension_suite hooks_suite journal_suite)

test_module(property_suite DEPENDS kit
  SOURCES model/detour.cpp model/followed_copy.cpp model/mutator.cpp model/naive_events.cpp
          model/naive_world.cpp model/property_test.cpp model/witness_systems.cpp)
target_link_libraries(property_suite PRIVATE warren::save)
# For the store's own check of its invariants.
target_include_directories(property_suite PRIVATE ${PROJECT_SOURCE_DIR}/runtime/core/src
                           ${PROJECT_SOURCE_DIR}/runtime/store/internal)

test_module(web PROTO_PATH links PROTOS links/web.proto DEPENDS kit)
test_module(link_suite SOURCES links/lasting_name_test.cpp links/link_test.cpp
            TEMPLATES links/entities DEPENDS web)
test_module(link_model_suite DEPENDS web
  SOURCES model/link_property_test.cpp model/link_witness.cpp model/naive_links.cpp)
test_module(random_suite SOURCES random_test.cpp DEPENDS kit)
test_module(handling_suite SOURCES handling_test.cpp DEPENDS kit)
foreach(suite IN ITEMS handling_suite link_model_suite link_suite random_suite)
  target_link_libraries(${suite} PRIVATE warren::save)
  list(APPEND suites ${suite})
endforeach()

test_module(base_templates TEMPLATES entities/base DEPENDS kit)
test_module(rival_templates TEMPLATES entities/rival DEPENDS base_templates)
test_module(spawn_suite SOURCES spawn_test.cpp TEMPLATES entities/game DEPENDS base_templates)
target_link_libraries(spawn_suite PRIVATE rival_templates)

test_module(startup_suite SOURCES faulty/startup_test.cpp faulty/twin.cpp)
target_link_libraries(startup_suite PRIVATE kit)
set_target_properties(startup_suite PROPERTIES UNITY_BUILD OFF)  # Two systems share a name.

test_module(usagi_suite PROTO_PATH usagi PROTOS usagi/usagi_events.proto usagi/usagi_model.proto
            SOURCES usagi/forms_test.cpp usagi/model_hooks.cpp DEPENDS GTest::gmock)
set_target_properties(usagi_suite PROPERTIES UNITY_BUILD OFF)  # It has a ModelComponent of its own.

find_package(glm CONFIG REQUIRED)
warren_test(core_test SOURCES math_test.cpp queries_test.cpp query_text_test.cpp
  LIBRARIES ${suites} property_suite spawn_suite startup_suite usagi_suite glm::glm)

test_module(signals_suite SOURCES usagi/signals_test.cpp trigger_saves_test.cpp DEPENDS kit)
target_link_libraries(signals_suite PRIVATE warren::save)
target_link_libraries(core_test PRIVATE signals_suite)

# On Windows, a program's operator new does not replace that of the standard library's DLL.
if(NOT WIN32)
  test_module(allocation_suite SOURCES allocation_test.cpp low_memory_test.cpp memory_test.cpp
              DEPENDS kit warren::scene)
  target_link_libraries(allocation_suite PRIVATE warren::save)
  warren_test(core_allocation_test SOURCES allocation_counter.cpp LIBRARIES allocation_suite)
endif()

test_module(ecology SOURCES determinism/ecology.cpp DEPENDS kit)
test_module(outside SOURCES determinism/outside.cpp DEPENDS kit)
warren_test(core_determinism_test SOURCES determinism/determinism_test.cpp
            LIBRARIES ecology outside warren::scene)
if(TARGET warren::parallel AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  target_link_libraries(core_determinism_test PRIVATE warren::parallel)
  target_compile_definitions(core_determinism_test PRIVATE WARREN_HAS_PARALLEL)
endif()

add_executable(core_benchmark EXCLUDE_FROM_ALL ../benchmark/core/main.cpp)
warren_own_target(core_benchmark)
set_target_properties(core_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
timed_module(core_timed PROTO_PATH ../benchmark/core PROTOS ../benchmark/core/timed.proto
             SOURCES ../benchmark/core/systems.cpp)
target_link_libraries(core_benchmark PRIVATE core_timed warren::save warren::scene)

add_executable(moving_benchmark EXCLUDE_FROM_ALL ../benchmark/core/moving.cpp)
warren_own_target(moving_benchmark)
set_target_properties(moving_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(moving_benchmark PRIVATE warren::scene)
