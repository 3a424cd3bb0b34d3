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

add_executable(warren_bench
  floor/flat.cpp
  floor/forest.cpp
  harness/heap.cpp
  harness/main.cpp
  scenario/forest.cpp
  warren/flat.cpp
  warren/forest.cpp)
warren_own_target(warren_bench)
set_target_properties(warren_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(warren_bench PRIVATE warren::save warren::scene benchmark::benchmark)

bench_module(base PROTO_PATH scenario PROTOS scenario/bench.proto TEMPLATES templates
             SOURCES warren/systems/background.cpp)
target_include_directories(bench_base PUBLIC .)
foreach(name blow hit idle move paint place)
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
  target_sources(warren_bench PRIVATE entt/flat.cpp entt/forest.cpp)
  target_link_libraries(warren_bench PRIVATE EnTT::EnTT)
  target_compile_definitions(warren_bench PRIVATE BENCH_ENTT)
  target_sources(bench_compile_time PRIVATE compile_time/entt_systems.cpp)
  target_link_libraries(bench_compile_time PRIVATE EnTT::EnTT)
else()
  message(NOTICE "Warren: EnTT 3.16 was not found, so the benchmark leaves it out")
endif()

# Its package states no version. The code needs the Parent storage of 4.1.
find_package(flecs CONFIG QUIET)
if(flecs_FOUND)
  target_sources(warren_bench PRIVATE flecs/flat.cpp flecs/forest.cpp)
  target_link_libraries(warren_bench
    PRIVATE $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
  # Without NDEBUG, flecs's structs have members that its release library knows nothing of.
  target_compile_definitions(warren_bench PRIVATE BENCH_FLECS $<$<NOT:$<CONFIG:Release>>:NDEBUG>)
else()
  message(NOTICE "Warren: flecs was not found, so the benchmark leaves it out")
endif()
