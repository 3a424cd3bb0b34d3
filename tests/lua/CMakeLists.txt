timed_module(stage PROTO_PATH proto PROTOS proto/stage.proto SCRIPTS scripts/first scripts/second
             SOURCES stage_systems.cpp DEPENDS warren::lua)

set(out ${CMAKE_CURRENT_BINARY_DIR}/extracted)
extract_examples(${out} lua lua/shared-code lua/values lua/variables)
add_subdirectory(${out} match)
warren_own_target(match)
target_compile_options(match PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

# Plays a scripted world and prints its hash, for a test to compare between processes.
add_executable(lua_replay replay.cpp)
warren_own_target(lua_replay)
target_compile_options(lua_replay PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_link_libraries(lua_replay PRIVATE stage)

warren_test(lua_test SOURCES changed_test.cpp checkpoint_test.cpp commands_test.cpp
            counterparts_test.cpp functions_test.cpp life_test.cpp lookup_test.cpp require_test.cpp
            runaway_test.cpp script_test.cpp variables_test.cpp views_test.cpp
            LIBRARIES stage match warren::replay warren::save warren_test_workspace)
add_dependencies(lua_test lua_replay)
target_include_directories(lua_test PRIVATE ${out})
target_compile_definitions(lua_test PRIVATE "WARREN_LUA_REPLAY=\"$<TARGET_FILE:lua_replay>\"")

if(NOT WIN32)
  warren_test(lua_memory_test SOURCES low_memory_test.cpp LIBRARIES stage warren::save)
  target_link_options(lua_memory_test PRIVATE LINKER:--wrap=realloc)
  # With them, Emscripten allocates to describe each exception, and aborts if it cannot.
  target_link_options(lua_memory_test PRIVATE $<$<PLATFORM_ID:Emscripten>:-sASSERTIONS=0>)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(../benchmark/lua benchmark)
endif()
