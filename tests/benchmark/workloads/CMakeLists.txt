# The program behind tools/bench.
find_package(benchmark REQUIRED)
# Contestants in one batch would compete for the compiler's inlining.
set(WARREN_UNITY_BUILD OFF)

# A world runs all of a module's systems, so each workload's are a module of their own.
function(bench_module name)
  warren_add_module(bench_${name} ${ARGN})
  warren_own_target(bench_${name})
  target_link_libraries(warren_bench PRIVATE bench_${name})
endfunction()

# Compiles a peer's entries into the program, with one set of the peer's switches.
#
# A switch changes the peer's inline functions, of which a linker keeps only one for each name. So
# each set is first linked by itself, and all that it defines is made local, as in a shared library
# that exports nothing. Its entries still enrol, and its calls stay direct.
function(bench_peer peer build library)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;DEFINITIONS")
  set(target bench_${peer}_${build})
  list(TRANSFORM arg_SOURCES PREPEND ${peer}/)
  add_library(${target} OBJECT ${arg_SOURCES})
  warren_own_target(${target})
  # As a program's own code is compiled, since a library's -fPIC could slow the peer down.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  # objcopy cannot make g++'s unique symbols local.
  target_compile_options(${target} PRIVATE -fPIE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
  target_link_libraries(${target} PRIVATE bench_base ${library})

  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/${target}.o)
  add_custom_command(OUTPUT ${sealed}
    COMMAND ${CMAKE_LINKER} -r -o ${sealed} $<TARGET_OBJECTS:${target}>
    COMMAND ${CMAKE_OBJCOPY} --remove-section=.group --wildcard --localize-symbol=* ${sealed}
    DEPENDS ${target} $<TARGET_OBJECTS:${target}>
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(warren_bench PRIVATE ${sealed})
  target_link_libraries(warren_bench PRIVATE ${library})
endfunction()

add_executable(warren_bench
  floor/everyday.cpp
  floor/flat.cpp
  floor/forest.cpp
  floor/linked.cpp
  harness/heap.cpp
  harness/main.cpp
  harness/trial.cpp
  scenario/changes.cpp
  scenario/forest.cpp
  warren/everyday.cpp
  warren/flat.cpp
  warren/forest.cpp
  warren/linked.cpp
  warren/rewinding.cpp)
warren_own_target(warren_bench)
set_target_properties(warren_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(warren_bench PRIVATE warren::save warren::scene benchmark::benchmark)

bench_module(base PROTO_PATH scenario PROTOS scenario/bench.proto TEMPLATES templates
             SOURCES warren/systems/background.cpp)
target_include_directories(bench_base PUBLIC .)
foreach(name blow follow hit idle move paint small sum)
  bench_module(${name} SOURCES warren/systems/${name}.cpp DEPENDS bench_base)
endforeach()
foreach(name game watch)
  bench_module(${name} SOURCES warren/systems/${name}.cpp DEPENDS bench_move)
endforeach()
# None of its code runs in a frame.
target_compile_options(bench_idle PRIVATE -O0)

if(TARGET warren::parallel)
  target_link_libraries(warren_bench PRIVATE warren::parallel)
  target_compile_definitions(warren_bench PRIVATE BENCH_THREADS)
endif()

# tools/bench --compile-time runs the compile commands of compile_time/. Nothing links those files.
warren_add_module(bench_compile_time SOURCES compile_time/warren_systems.cpp DEPENDS bench_base)
warren_own_target(bench_compile_time)

find_package(EnTT 3.16 CONFIG QUIET)
if(EnTT_FOUND)
  set(sources everyday.cpp flat.cpp inheriting.cpp placing.cpp rewinding.cpp spawning.cpp)
  bench_peer(entt stock EnTT::EnTT SOURCES ${sources} groups.cpp linked.cpp)
  bench_peer(entt tuned EnTT::EnTT SOURCES ${sources} DEFINITIONS ENTT_NO_MIXIN)
  target_sources(bench_compile_time PRIVATE compile_time/entt_systems.cpp)
  target_link_libraries(bench_compile_time PRIVATE EnTT::EnTT)
else()
  message(NOTICE "Warren: EnTT 3.16 was not found, so the benchmark leaves it out")
endif()

# Its package states no version. The code needs the Parent storage of 4.1.
find_package(flecs CONFIG QUIET)
if(flecs_FOUND)
  set(sources everyday.cpp flat.cpp inheriting.cpp placing.cpp spawning.cpp)
  set(library $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
  # Without NDEBUG, flecs's structs have members that its release library knows nothing of.
  bench_peer(flecs stock ${library} SOURCES ${sources} linked.cpp DEFINITIONS NDEBUG)
  bench_peer(flecs tuned ${library} SOURCES ${sources}
             DEFINITIONS NDEBUG FLECS_CPP_NO_AUTO_REGISTRATION)
else()
  message(NOTICE "Warren: flecs was not found, so the benchmark leaves it out")
endif()
