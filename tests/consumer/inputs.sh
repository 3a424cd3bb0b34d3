#!/usr/bin/env bash
# Adds and edits the files that a build could overlook. It compiles no C++.
set -euo pipefail
# shellcheck source=tests/consumer/common.sh
source "$WARREN_CHECKOUT/tests/consumer/common.sh"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(Inputs LANGUAGES CXX)
include("$ENV{WARREN_CHECKOUT}/tools/cmake/WarrenAddModule.cmake")
add_library(warren::core INTERFACE IMPORTED)
set_target_properties(warren::core PROPERTIES WARREN_MODULE core WARREN_PROTOS warren/components.proto)

warren_add_module(base TEMPLATES bases DEFAULTS defaults.yml)
warren_add_module(game TEMPLATES own SCRIPTS scripts MODELS near far DEPENDS base
                  IMPORTERS "rig=sh '${PROJECT_SOURCE_DIR}/tools/rig.sh'")
add_custom_target(embedded DEPENDS game.warren/warren_module_templates_game.cpp
                                   game.warren/warren_module_scripts_game.cpp)
END
mkdir bases own scripts near far tools first second
echo 'Identifier: {name: v1}' >defaults.yml
echo 'Identifier:' >bases/Base.yml
echo 'Inherits: Base' >own/Heir.yml
echo 'Identifier: {name: w2}' >second/Boat.yml
echo '-- w3' >second/boat.lua
cmake -B build -DWARREN_HOST_TOOLS="$WARREN_BUILD/bin"

# Builds, and leaves the next edits to a later clock tick.
embed() {
  local status=0
  output=$(cmake --build build --target embedded 2>&1) || status=$?
  sleep 0.02
  return $status
}

# Each word must be in the embedded files, whose lines are joined again.
expect_embedded() {
  embed || fail "the build said: $output"
  for word in "$@"; do
    [[ $(cat build/game.warren/warren_module_*_game.cpp | tr -d '" \n') == *$word* ]] ||
      fail "the build missed $word"
  done
}

expect_importer_to_say() {
  if embed; then fail "the importer did not run again"; fi
  [[ $output == *"said '$1'"* ]] || fail "the build said: $output"
}

expect_embedded v1
echo 'Identifier: {name: v2}' >defaults.yml
expect_embedded v2

echo 'Lifetime:' >own/Upper.YML
touch scripts/Loud.LUA
expect_embedded Upper Loud.LUA

ln -s ../first own/pack
ln -s ../first scripts/pack
echo 'Lifetime:' >first/Boat.yml
touch first/boat.lua
expect_embedded pack/Boat pack/boat.lua
echo 'Identifier: {name: w1}' >first/Boat.yml
expect_embedded w1

# As an archive is unpacked, with old times.
echo '{"Lifetime": {}}' >first/Raft.Json
touch -t 200101010000 first/Raft.Json first/raft.lua first
expect_embedded pack/Raft pack/raft.lua

# The same names now lead to older files.
cp -p first/Raft.Json first/raft.lua second
ln -sfn ../second own/pack
ln -sfn ../second scripts/pack
expect_embedded w2 w3
embed
[[ $output != *Compiling* && $output != *Embedding* ]] || fail "a further build said: $output"

# Without nlohmann_json, no importer can succeed.
[[ $1 == 1 ]] || exit 0
# shellcheck disable=SC2016
copy='cp "$1" "$2"'
model='{"asset": {"version": "2.0"}, "nodes": [{"name": "BONE"}], "skins": [{"joints": [0]}]}'
echo "${model/BONE/b1}" >far/mast.RIG
echo 'Model: {name: mast.RIG}' >own/Ship.yml
echo ". '$PWD/tools/helper.sh'" >tools/rig.sh
echo "$copy" >tools/helper.sh
expect_embedded b1
echo "${model/BONE/b2}" >near/mast.RIG
expect_embedded b2
echo 'echo helper' >tools/helper.sh
expect_importer_to_say helper
echo "$copy" >tools/helper.sh
expect_embedded
echo 'echo script' >tools/rig.sh
expect_importer_to_say script
