#!/usr/bin/env bash
# Links one module in the ways that could lose its systems, in a project with old policies.
set -euo pipefail
# shellcheck source=tests/consumer/common.sh
source "$WARREN_CHECKOUT/tests/consumer/common.sh"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(Old LANGUAGES CXX)
find_package(Warren REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

warren_add_module(greeter RELOADABLE SOURCES greeter.cpp)
warren_add_module(chosen TEMPLATES bases)
warren_add_module(unchosen)
add_library(bundle INTERFACE)
target_link_libraries(bundle INTERFACE "$<$<CONFIG:Any>:m;$<TARGET_NAME_IF_EXISTS:warren::scene>>")
warren_add_module(game TEMPLATES heirs
  DEPENDS $<BUILD_INTERFACE:greeter> $<IF:$<PLATFORM_ID:Other>,unchosen,chosen>
          $<$<CXX_COMPILER_ID:GNU,Clang>:bundle>)

add_library(engine STATIC engine.cpp)
target_link_libraries(engine PRIVATE game)
add_library(outer STATIC empty.cpp)
target_link_libraries(outer PRIVATE engine)
add_executable(private main.cpp)
target_link_libraries(private PRIVATE outer)

add_executable(core_first main.cpp $<TARGET_OBJECTS:engine>)
target_link_libraries(core_first PRIVATE warren::core game engine)

add_library(shared SHARED empty.cpp)
target_link_libraries(shared PRIVATE -Wl,-u,Play outer)
add_executable(through_shared main.cpp)
target_link_libraries(through_shared PRIVATE shared)

add_executable(by_hand main.cpp)
add_dependencies(by_hand engine greeter)
target_link_libraries(by_hand PRIVATE
  $<TARGET_FILE:engine> $<TARGET_FILE:game> $<TARGET_FILE:greeter> chosen warren::scene)
END
cat >greeter.cpp <<'END'
#include <warren/system.h>
#include <cstdio>
struct Greet : warren::System {
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(warren::World&, float) { std::puts("hello"); }
};
END
cat >engine.cpp <<'END'
#include <warren/world.h>
#include <cstdio>
#include "game.module.h"
// In core_first, this file comes before the modules on the link line.
static warren::World world({.modules = {warren::modules::game()}});
extern "C" void Play() {
  for (auto* module : warren::detail::ModulesOf(world)) std::printf("%s ", module->name.data());
  world.Update(1);
}
END
echo 'extern "C" void Play(); int main() { Play(); }' >main.cpp
touch empty.cpp
mkdir bases heirs
echo 'Inherits: warren/Spatial' >heirs/Spatial.yml
echo 'Inherits: Base' >heirs/Heir.yml
echo 'Lifetime:' >bases/Base.yml

cmake --install "$WARREN_BUILD" --prefix "$scratch/prefix" >/dev/null
cmake -B build -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_BUILD_TYPE=Any -Werror=dev
build

for program in private core_first through_shared; do
  output=$(build/$program 2>&1)
  [[ $output == "core greeter chosen scene game hello" ]] || fail "$program said: $output"
done
output=$(build/by_hand 2>&1)
[[ $output == *"systems of the module greeter are missing"*W0429* ]] || fail "it said: $output"
