#!/usr/bin/env bash
# Runs the program `tanks`, whose path is the argument, from an empty folder.
set -euo pipefail
tanks=$1
scratch=$(mktemp -d)
host=
trap '[[ -z $host ]] || kill "$host"; rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Prints the last line of a headless match, which must report no fault.
play() {
  "$tanks" --headless "$@" 2>faults | tail -n 1 || fail "$*: $(<faults)"
  [[ ! -s faults ]] || fail "$*: $(<faults)"
}

# refuses STATUS TEXT ARGUMENT...
refuses() {
  local status=0
  "$tanks" --headless "${@:3}" >/dev/null 2>faults || status=$?
  [[ $status == "$1" && $(<faults) == *"$2"* ]] || fail "${*:3} gave $status: $(<faults)"
}

first=$(play --frames 300 --seed 7)
[[ $first =~ ^score\ [0-9]+:[0-9]+\ hash\ [0-9a-f]{16}$ ]] || fail "it ended with: $first"
again=$(play --frames 300 --seed 7 --save match.save)
[[ $again == "$first" ]] || fail "a second run gave $again, not $first"
threaded=$(play --frames 300 --seed 7 --threads 2)
[[ $threaded == "$first" ]] || fail "two threads gave $threaded, not $first"
other=$(play --frames 300 --seed 8)
[[ $other != "$first" ]] || fail "the seed changed nothing"
loaded=$(play --frames 0 --load match.save)
[[ $loaded == "$first" ]] || fail "the save loaded as $loaded, not $first"

refuses 2 "no option '--fames'" --fames 3
refuses 2 "--frames takes a whole number" --frames -1
refuses 2 "--seed takes a whole number" --seed
refuses 2 "--host takes PORT or HOST:PORT" --host 70000
refuses 2 "--loss takes a whole number up to 100" --host 0 --loss 101
refuses 2 "need --host or --join" --lag 100
refuses 1 "missing.save" --load missing.save
refuses 1 "match.save/inside" --frames 1 --save match.save/inside

mkfifo log
"$tanks" --headless --host 0 >log &
host=$!
exec 3<log
read -r -t 60 -u 3 line
[[ $line == "Hosting on 127.0.0.1:"* ]] || fail "the host said: $line"
joined=$(play --join "${line#Hosting on }" --frames 90 --lag 50 --loss 2)
[[ $joined == "score 0:0 hash "* ]] || fail "the client said: $joined"
read -r -t 60 -u 3 line
[[ $line == "Player 2 has joined" ]] || fail "the host said: $line"
