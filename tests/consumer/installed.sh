#!/usr/bin/env bash
# Builds the sample project against an installed package, then edits each kind of input in turn.
set -euo pipefail
# shellcheck source=tests/consumer/common.sh
source "$WARREN_CHECKOUT/tests/consumer/common.sh"

# Starts a step. The pause puts its changes in a later clock tick than the last build's.
step() {
  echo "== $*"
  sleep 0.05
  touch "$scratch/step"
  sleep 0.05
}

# Lists the products that the step has made again.
rebuilt() {
  find build -type f -newer "$scratch/step" \
    \( -name '*.cpp' -o -name '*.h' -o -name '*.o' -o -name '*.a' -o -name robot_app \)
}

expect_no_more_work() {
  step "a further build does no work"
  build
  [[ -z $(rebuilt) ]] || fail "it made $(rebuilt)"
}

step "the package works after it is moved, without the optional libraries"
prefix="$scratch/moved prefix"
cmake --install "$WARREN_BUILD" --prefix "$scratch/prefix" >/dev/null
mv "$scratch/prefix" "$prefix"
# A checkout may be /warren, which is also part of relative paths such as share/warren/proto.
if grep -rIlP "(?<![\\w}>.-])(\\Q$WARREN_CHECKOUT\\E|\\Q$WARREN_BUILD\\E)/" "$prefix"; then
  fail "those files name the checkout"
fi
unset CMAKE_CXX_COMPILER_LAUNCHER  # So that the modules precompile their header.
cmake -B build -DWARREN_FROM=package -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{TBB,nlohmann_json,yaml-cpp}=ON
expect_position Robot 120
expect_no_more_work

step "the game links neither libprotobuf nor yaml-cpp"
libraries=$(readelf --dynamic build/robot_app)
[[ $libraries == *libstdc++* ]] || fail "the program lists no libraries"
if grep -E 'libprotobuf|libprotoc|libyaml' <<<"$libraries"; then fail "it links those"; fi

step "an edited template is compiled again, and no schema is"
sed -i 's/gear: 2/gear: 3/' entities/Robot.yml
expect_position Robot 130
[[ $(rebuilt) != *motor.warren* && $(rebuilt) != *systems.cpp* ]] || fail "it made $(rebuilt)"

step "an edited base in another module reaches its heirs"
sed -i 's/100/200/' parts/Chassis.yml
expect_position Robot 230

step "an edited import reaches the schema that imports it"
sed -i 's/required int32 watts = 1 \[default = 10\];/required double volts = 2; &/; s/= 10\]/= 20]/' \
  proto/power.proto
expect_position Robot 260
[[ $(rebuilt) == *motor.warren.cpp.o* ]] || fail "it made only $(rebuilt)"
[[ -n $(find build -name 'cmake_pch.*ch') ]] || fail "no header is precompiled"
[[ $(rebuilt) != *cmake_pch* ]] || fail "it precompiled the header again"

step "a new template is found"
mkdir entities/fast
printf 'Inherits: Robot\nMotor: {gear: 5}\n' >entities/fast/Racer.yml
expect_position fast/Racer 300

step "a bad template fails the build, with its place, until it is removed"
printf 'Motor:\n  geer: 1\n' >entities/Bad.yml
for attempt in first second; do
  if output=$(build 2>&1); then fail "the $attempt build passed"; fi
  [[ $output == *"Bad.yml:2:3: error: "*"did you mean 'gear'"* ]] || fail "it said: $output"
done
printf 'Children: [{}, {}, {}]\n' >entities/Bad.yml
if output=$(build 2>&1); then fail "it passed the module's limit"; fi
[[ $output == *max_entities* ]] || fail "it said: $output"
rm entities/Bad.yml
expect_position Robot 260
expect_no_more_work

step "a changed plugin generates again, and leaves filled-in hooks alone"
touch "$prefix/bin/protoc-gen-warren"
output=$(build)
[[ $output == *"Generating C++ from motor.proto"* ]] || fail "it said: $output"
expect_position Robot 260
cmp src/hooks.cpp "$WARREN_CHECKOUT/tests/consumer/project/src/hooks.cpp"
expect_no_more_work

step "the installed command finds Warren's own schemas, and every library is found"
"$prefix/bin/warren" check --proto proto --templates entities --templates parts
output=$(cmake -B build -U 'CMAKE_DISABLE_FIND_PACKAGE_*')
[[ $output != *"left out"* ]] || fail "it said: $output"
