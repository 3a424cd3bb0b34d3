#!/usr/bin/env bash
# keep_installed.sh BUILD GAME: builds a copy of the game against an installed Warren, and runs it
# once its sources have gone.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CCACHE_BASEDIR=$scratch

cmake --install "$1" --prefix prefix >/dev/null
cp -R "$2" "my keep"
cmake -G Ninja -S "my keep" -B build -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_UNITY_BUILD=ON
cmake --build build --parallel 2
mv build/keep .
rm -r build prefix "my keep"
./keep --headless --frames 300 | tee output
grep -q "The lich is in the hall" output
