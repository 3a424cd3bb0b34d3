# shellcheck shell=bash
# Copies the sample project to a temporary folder with a space in its name, and enters it.
# The environment names Warren's checkout and build folder, and cmake's generator and compiler.

scratch=$(mktemp -d "${TMPDIR:-/tmp}/warren consumer.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cp -R "$WARREN_CHECKOUT/tests/consumer/project" "$scratch/my game"
cd "$scratch/my game" || exit

# Lets a compiler cache match runs in different temporary folders.
export CCACHE_BASEDIR=$scratch

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

build() {
  cmake --build build --parallel 2
}

# expect_position TEMPLATE X
expect_position() {
  build
  local position
  position=$(build/robot_app "$1")
  [[ $position == "$2" ]] || fail "$1 is at $position, not $2"
}
