#!/usr/bin/env bash
# agree.sh core|all OTHER_TRAVELLER TRAVELLER_COMMAND...
# Two builds play the same game, and then each plays on from the other's files.
set -euo pipefail
parts=$1
other=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$other" "$parts" play other >other.txt
"$@" "$parts" play own >own.txt
diff other.txt own.txt
diff --recursive other own
(($(cut -d' ' -f2 own.txt | sort -u | wc -l) == 6))

"$other" "$parts" resume own | diff - <(tail -n 3 own.txt)
"$@" "$parts" resume other | diff - <(tail -n 3 own.txt)
ls own
cat own.txt
