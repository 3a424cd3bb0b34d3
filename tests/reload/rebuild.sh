#!/usr/bin/env bash
# Edits and rebuilds a game while it runs, against the installed package. The environment names
# Warren's build folder, and cmake's generator and compiler.
set -euo pipefail

manual=$(realpath "$(dirname "$0")/../../docs/reload.md")
scratch=$(mktemp -d "${TMPDIR:-/tmp}/warren reload.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
export CCACHE_BASEDIR=$scratch
cmake --install "$WARREN_BUILD" --prefix "$scratch/prefix" >/dev/null
mkdir -p "$scratch/my game/templates"
cd "$scratch/my game"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Counting LANGUAGES CXX)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
find_package(Warren REQUIRED COMPONENTS reload)
warren_add_module(gameplay RELOADABLE PROTOS tank.proto SOURCES systems.cpp TEMPLATES templates)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE gameplay warren::reload)
END
echo 'syntax = "proto3"; package Components; message Count { int32 total = 1; int32 step = 2; }' \
  >tank.proto
echo 'Count: {step: 1}' >templates/Counter.yml
cat >systems.cpp <<'END'
#include <warren/system.h>
#include "tank.warren.h"
inline int Factor() { return 1; }
struct Add : warren::System {
  struct Inputs {};
  struct Outputs { warren::Required<Components::Count> count; };
  DECLARE_SYSTEM(0)
  static void Run(const Inputs&, Outputs& outputs, float) {
    outputs.count.Modify().total += outputs.count->step * Factor();
  }
};
END
cat >main.cpp <<'END'
#include <warren/reload.h>
#include <warren/world.h>
#include <cstdio>
#include "gameplay.module.h"
#include "tank.warren.h"
int main() {
  const auto report = [](const warren::Diagnostic& fault) {
    std::printf("%s ", fault.code.c_str());
    std::fprintf(stderr, "%s\n", fault.ToString().c_str());
  };
  warren::World world({.modules = {warren::modules::gameplay()}, .on_diagnostic = report});
  const warren::Entity counter = *world.SpawnEntityFromTemplate("Counter", world.Root());
  warren::Reloader reloader(world, {.settle_seconds = 0});
  for (; std::getchar() == '\n'; std::fflush(stdout)) {
    reloader.Poll();
    world.Update(1);
    std::printf("%d\n", world.Get<Components::Count>(counter)->total);
  }
}
END

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Runs one frame of the game, and checks what it prints.
expect_frame() {
  local said
  echo >&"${game[1]}"
  read -r -t 60 said <&"${game[0]}"
  [[ $said == "$1" ]] || fail "the game said '$said', not '$1': $(<faults)"
}

cmake -B build -DCMAKE_PREFIX_PATH="$scratch/prefix"
cmake --build build --parallel 2 --target game
coproc game { build/game 2>faults; }
expect_frame 1

for edit in 10:11 100:111 1000:1111; do
  sed -i "s/return [0-9]*;/return ${edit%:*};/" systems.cpp
  cmake --build build --target gameplay_systems
  expect_frame "${edit#*:}"
done

echo 'Count: {step: 2}' >templates/Counter.yml
expect_frame 3111

echo "== a program that is older than its library starts with the library's systems"
[[ $(echo | build/game) == 2000 ]] || fail "it started with its own"

echo "== a build with nothing to do leaves the library alone"
cmake --build build --parallel 2
expect_frame 5111
before=$(stat -c %y build/gameplay.systems.so)
cmake --build build
[[ $(stat -c %y build/gameplay.systems.so) == "$before" ]] || fail "it was made again"

echo "== swapped fields are refused"
sed -i 's/\(int32 total = 1;\) \(int32 step = 2;\)/\2 \1/' tank.proto
cmake --build build --parallel 2 --target gameplay_systems
expect_frame "W0557 7111"
promised=$(grep -F '[W0557]' "$manual")
[[ $(<faults) == *"$promised"* ]] || fail "the manual has '$promised', but it said: $(<faults)"
