test_module(net_arena PROTO_PATH proto PROTOS proto/arena.proto proto/arena_events.proto
            SOURCES arena.cpp TEMPLATES entities)

# What the tests share with the fuzzer. It forges packets, so it sees the protocol's structs.
add_library(net_harness STATIC forgery.cpp fuzz_target.cpp harness.cpp hub.cpp)
warren_own_target(net_harness)
target_compile_options(net_harness PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_include_directories(net_harness
  PUBLIC $<TARGET_PROPERTY:warren_net_format,WARREN_GENERATED_DIR>
  PRIVATE ${PROJECT_SOURCE_DIR}/runtime/net/src)
target_link_libraries(net_harness PUBLIC net_arena warren::net PRIVATE warren_library::sodium)
warren_fuzzer(packet FuzzPacket net_harness)

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} network network-links network-security prediction)
test_module(net_manual PROTO_PATH ${out} PROTOS ${out}/beacon.proto ${out}/runner.proto
            ${out}/tanks.proto SOURCES manual_test.cpp
            DEPENDS warren::net GTest::gmock)
target_include_directories(net_manual PRIVATE ${out})

warren_test(net_test SOURCES coincidence_test.cpp interest_test.cpp lossy_test.cpp prediction_test.cpp
                             privacy_test.cpp recording_test.cpp reload_test.cpp replication_test.cpp
                             restore_test.cpp session_test.cpp throwing_test.cpp
            LIBRARIES net_harness net_manual warren::platform warren::replay)
# Its relay and its client processes are made with POSIX calls.
if(TARGET warren_library::enet AND UNIX)
  target_sources(net_test PRIVATE enet_test.cpp)
  target_link_libraries(net_test PRIVATE warren_library::enet)
elseif(NOT TARGET warren_library::enet)
  target_sources(net_test PRIVATE without_enet_test.cpp)
  target_compile_definitions(net_manual PRIVATE WARREN_WITHOUT_ENET)
endif()
target_compile_definitions(net_test PRIVATE WARREN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(TARGET warren::save)
  target_link_libraries(net_test PRIVATE warren::save)
  target_compile_definitions(net_test PRIVATE WARREN_HAS_SAVE)
endif()
if(TARGET warren::physics AND TARGET warren::lua)
  test_module(net_modules SOURCES modules_test.cpp DEPENDS net_manual warren::physics warren::lua)
  target_link_libraries(net_test PRIVATE net_modules)
endif()

if(WARREN_BENCHMARKS)
  add_subdirectory(../benchmark/network benchmark)
endif()
