#!/usr/bin/env bash
# Makes the package that the argument names, TGZ or DEB, and starts a project from its contents.
set -euo pipefail
# shellcheck source=tests/consumer/common.sh
source "$WARREN_CHECKOUT/tests/consumer/common.sh"
cd "$scratch"

# dpkg-shlibdeps cannot work in a folder whose name has a space.
packages=$(mktemp -d)
trap 'rm -rf "$scratch" "$packages"' EXIT
cpack --config "$WARREN_BUILD/CPackConfig.cmake" -G "$1" -B "$packages"

if [[ $1 == TGZ ]]; then
  mkdir prefix
  tar -xzf "$packages"/warren-*.tar.gz --strip-components=1 -C prefix
else
  depends=$(dpkg-deb --field "$packages"/warren_*.deb Depends)
  for package in libnanopb-dev protobuf-compiler libprotoc libyaml-cpp; do
    [[ $depends == *$package* ]] || fail "the package depends only on $depends"
  done
  dpkg-deb --extract "$packages"/warren_*.deb root
  mv root/usr prefix
fi

[[ $(ls prefix/include) == warren ]] || fail "it has headers outside include/warren"
[[ -f prefix/share/doc/warren/docs/tutorial.md ]] || fail "it has no manual"

# The commands that `new` prints are the ones to test.
commands=$(prefix/bin/warren new "new game" | sed -n 's/^  //p')
output=$(bash -e <<<"$commands")
[[ $output == *"Bounces: "[1-9]* ]] || fail "the game said: $output"
