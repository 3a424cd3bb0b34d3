#!/usr/bin/env bash
# tanks_installed.sh BUILD GAME: builds a copy of the game against an installed Warren, unoptimised
# and without SDL2, changes its script in each way, and runs it once its sources have gone.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CCACHE_BASEDIR=$scratch

fail() {
  echo "FAILED: it said: $output" >&2
  exit 1
}

cmake --install "$1" --prefix prefix >/dev/null
cp -R "$2" "my tanks"
output=$(cmake -G Ninja -S "my tanks" -B build -DCMAKE_PREFIX_PATH="$scratch/prefix" \
  -DCMAKE_DISABLE_FIND_PACKAGE_SDL2=ON -DCMAKE_UNITY_BUILD=ON)
[[ $output == *"the game will be headless only"* ]] || fail

# Builds the game, and plays one frame.
play() {
  cmake --build build --parallel 2 --target tanks
  output=$(build/tanks --headless --frames 1 2>&1) || true
}

rules="my tanks/scripts/rules.lua"
mv "$rules" .
play
[[ $output == "rules.lua: error: "*"there is no such script"* ]] || fail
# It keeps its old time, so only the list of files can show that it is back.
mv rules.lua "$rules"
play
[[ $output == "score "* ]] || fail
echo 'print("edited")' >>"$rules"
play
[[ $output == edited* ]] || fail

mv build/tanks .
rm -r build prefix "my tanks"
output=$(./tanks --frames 900 2>&1) || fail
[[ $output == "tanks: no window (it was built without SDL2)"*" takes the "*"score "*" hash "* ]] || fail
