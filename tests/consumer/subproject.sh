#!/usr/bin/env bash
# Builds the sample project with Warren as a subproject and none of the optional libraries. The
# argument is the way: FetchContent or subdirectory.
set -euo pipefail
# shellcheck source=tests/consumer/common.sh
source "$WARREN_CHECKOUT/tests/consumer/common.sh"

# A repository of the checkout as it is now, with or without commits of its own.
mkdir "$scratch/warren"
cp -R "$WARREN_CHECKOUT"/{CMakeLists.txt,examples,generator,proto,runtime,templates,tests,tools} \
  "$scratch/warren"
options=()
if [[ $1 == FetchContent ]]; then
  git=(git -C "$scratch/warren" -c user.name=test -c user.email= -c commit.gpgsign=false)
  "${git[@]}" init --quiet --initial-branch=main
  "${git[@]}" add .
  "${git[@]}" commit --quiet --no-verify --message=Warren
else
  # The tools are most of the cost, so this way borrows the checkout's, as a cross-compiler would.
  options=(-DWARREN_HOST_TOOLS="$WARREN_BUILD/bin")
fi

unset CXXFLAGS
output=$(cmake -B build -DWARREN_FROM="$1" -DWARREN_CHECKOUT="$scratch/warren" "${options[@]}" \
  -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DBUILD_TESTING=ON \
  -DCMAKE_DISABLE_FIND_PACKAGE_{TBB,nlohmann_json,PkgConfig}=ON)
for library in nlohmann_json TBB bullet lua sodium httplib; do
  [[ $output == *$library* ]] || fail "it left $library out silently: $output"
done
[[ $(ctest --test-dir build --show-only) == *"Total Tests: 0"* ]] || fail "it adds tests"
if grep -E '"file".*/warren(-src)?/(tests|examples)/' build/compile_commands.json; then
  fail "it builds tests or examples"
fi
grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt || fail "it sets the build type"
command=$(grep '"command".*robot_app' build/compile_commands.json)
flags=$(grep -oE ' -[WOfmg][^ ]*' <<<"$command")
[[ $flags == " -ffp-contract=off" ]] || fail "it gives the game these flags: $flags"

expect_position Robot 120
[[ -n $(find build -name libwarren_core.a) ]] || fail "core is not where this test looks"
[[ -z $(find build -name libwarren_save.a) ]] || fail "it builds a library that the game lacks"
[[ ! -e build/CPackConfig.cmake ]] || fail "it configures the game's packages"
cmake --install build --prefix "$scratch/prefix"
[[ ! -e $scratch/prefix ]] || fail "it installs Warren with the game"
