#!/usr/bin/env bash
# Builds the module of docs/extending.md, whose files are in the folder $1, against an installed Warren.
set -euo pipefail
# shellcheck source=tests/consumer/common.sh
source "$WARREN_CHECKOUT/tests/consumer/common.sh"

cp "$1"/storm* .
cat - "$1/CMakeLists.txt" >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Storm LANGUAGES CXX)
find_package(Warren REQUIRED)
add_executable(play play.cpp)
target_link_libraries(play PRIVATE storm warren::save)
END
cat >play.cpp <<'END'
#include <warren/checkpoint.h>
#include <warren/save.h>
#include <cstdio>
#include "storm.module.h"
#include "storm.warren.h"
using namespace warren;
using namespace storm::Components;

// Plays some frames, and prints each rod's volts and scorches.
void Play(World& world, int frames) {
  for (int i = 0; i < frames; ++i) world.Update(1);
  for (const Entity rod : world.Children(world.Root())) {
    int scorches = 0;
    for (const Entity child : world.Children(rod)) scorches += world.Has<Scorch>(child);
    std::printf("%g/%d ", world.Get<Meter>(rod)->volts, scorches);
  }
  std::printf("| ");
}

int main() {
  World world({.modules = {modules::storm()}});
  Entity rods[2];
  for (int i = 0; i < 2; ++i) {
    rods[i] = world.Create(world.Root());
    world.Add(rods[i], Rod{i + 1.0f});
    world.Add(rods[i], Meter{});
  }
  Play(world, 5);
  Checkpoint checkpoint;
  world.Capture(checkpoint);
  const auto saved = SaveToMemory(world);
  world.Destroy(rods[1]);
  Play(world, 2);
  world.Restore(checkpoint);
  Play(world, 1);
  World other({.modules = {modules::storm()}});
  LoadFromMemory(other, *saved);
  other.Modify<Rod>(*other.Children(other.Root()).begin())->height = 9;
  Play(other, 1);
}
END

cmake --install "$WARREN_BUILD" --prefix "$scratch/prefix" >/dev/null
cmake -B build -DCMAKE_PREFIX_PATH="$scratch/prefix"
build
output=$(build/play 2>&1)
[[ $output == "0/0 1000/1 | 1000/1 | 0/0 2000/2 | 1000/1 1000/1 | " ]] || fail "it said: $output"
