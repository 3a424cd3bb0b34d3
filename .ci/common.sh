# shellcheck shell=bash
# What .ci/run and .ci/full share. They source it from the project's root.
source tools/debian.sh

step() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

# The caches are outside the clone, and their keys do not depend on its path.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
export LDFLAGS=-fuse-ld=mold
CMAKE_BUILD_PARALLEL_LEVEL=$(getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL CTEST_PARALLEL_LEVEL=$CMAKE_BUILD_PARALLEL_LEVEL

# shellcheck disable=SC2034  # Those scripts use it.
compiler_packages=("${test_packages[@]}" ccache clang libclang-rt-dev llvm mold)

# sanitize CONFIGURE_PRESET PRESET [OPTION...] builds and tests with clang.
sanitize() {
  step "Tests with clang: $2"
  cmake --preset "$1" -DWARREN_WERROR=ON "${@:3}"
  cmake --build --preset "$2"
  ctest --preset "$2"
}
