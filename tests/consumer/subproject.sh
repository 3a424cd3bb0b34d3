#!/usr/bin/env bash
# Builds the sample project with Warren as a subproject and none of the optional libraries.
set -euo pipefail
# shellcheck source=tests/consumer/common.sh
source "$WARREN_CHECKOUT/tests/consumer/common.sh"

# A link inside the project, so that a compiler cache sees the same relative paths on every run.
ln -s "$WARREN_CHECKOUT" "$scratch/warren"

configure() {
  rm -rf build
  local output
  output=$(cmake -B build -DWARREN_FROM="$1" -DWARREN_CHECKOUT="$scratch/warren" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DBUILD_TESTING=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_{TBB,TinyGLTF,PkgConfig}=ON)
  local library
  for library in tinygltf TBB bullet lua enet httplib; do
    [[ $output == *$library* ]] || fail "$1 left $library out silently: $output"
  done
  [[ $(ctest --test-dir build --show-only) == *"Total Tests: 0"* ]] || fail "$1 adds tests"
  if grep -E '"file".*/warren/(tests|examples)/' build/compile_commands.json; then
    fail "$1 builds tests or examples"
  fi
  grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt || fail "$1 sets the build type"
  local command
  command=$(grep '"command".*robot_app' build/compile_commands.json)
  if grep -oE ' -[WOfmg][^ ]*' <<<"$command"; then fail "$1 gives the game those flags"; fi
  cmake --install build --prefix "$scratch/prefix"
  [[ ! -e $scratch/prefix ]] || fail "$1 installs Warren with the game"
}

unset CXXFLAGS
configure FetchContent
grep -q 'protoc-gen-warren' build/compile_commands.json || fail "the generator is not built"
configure subdirectory

# The tools are most of the cost and this checkout has built them, so only the runtime is compiled.
cmake -B build -DWARREN_HOST_TOOLS="$WARREN_BUILD/bin"
expect_position Robot 120
