#!/usr/bin/env bash
# Fails if a program holds unoptimised code, of which an out-of-line std::forward is the sign. The
# linker keeps one copy of each inline function, so one such file slows every library beside it.
set -euo pipefail

for program in "$@"; do
  symbols=$(nm --demangle "$program")
  if grep -m1 -F ' std::forward<' <<<"$symbols"; then
    echo "$program links a file that was compiled without optimisation" >&2
    exit 1
  fi
done
