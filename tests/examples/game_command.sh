# shellcheck shell=bash
# For tests of an example game's command line. The first argument is the game's path. The test runs
# in an empty folder.
set -euo pipefail
game=$1
scratch=$(mktemp -d)
host=
trap '[[ -z $host ]] || kill "$host"; rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Prints the last line of a headless game, which must report no fault.
play() {
  "$game" --headless "$@" 2>faults | tail -n 1 || fail "$*: $(<faults)"
  [[ ! -s faults ]] || fail "$*: $(<faults)"
}

# ends_with LINE ARGUMENT...
ends_with() {
  local last
  last=$(play "${@:2}")
  [[ $last == "$1" ]] || fail "${*:2} gave $last, not $1"
}

# refuses STATUS TEXT ARGUMENT...
refuses() {
  local status=0
  "$game" --headless "${@:3}" >/dev/null 2>faults || status=$?
  [[ $status == "$1" && $(<faults) == *"$2"* ]] || fail "${*:3} gave $status: $(<faults)"
}

# Sets `address`. What the host prints afterwards can be read from descriptor 3.
start_host() {
  mkfifo log
  "$game" --headless --host 0 >log &
  host=$!
  exec 3<log
  read -r -t 60 -u 3 address
  [[ $address == "Hosting on 127.0.0.1:"* ]] || fail "the host said: $address"
  address=${address#Hosting on }
}
