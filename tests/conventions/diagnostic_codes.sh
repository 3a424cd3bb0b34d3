#!/usr/bin/env bash
# diagnostic_codes.sh [LOG], from the project's root. Fails unless the codes in the source are
# exactly those that have a row under docs/errors/, and each has only one row. LOG is what a build
# with -DWARREN_CODE_LOG=LOG wrote as its tests ran, and each code must be in it.
set -euo pipefail

code='W[0-9]{4}'
raised=$(grep -rhv '^ *//' --include='*.cpp' --include='*.h' generator runtime tools |
  grep -oE "$code" | sort -u)
rows=$(grep -rhoE "^\| *\`?$code" docs/errors | grep -oE "$code" | sort)
provoked=$raised
if (($# > 0)); then provoked=$(sort -u "$1"); fi

faults=$(
  comm -23 <(echo "$raised") <(uniq <<<"$rows") | sed 's|$| has no row under docs/errors/|'
  comm -13 <(echo "$raised") <(uniq <<<"$rows") | sed 's|$| is documented but never raised|'
  uniq -d <<<"$rows" | sed 's|$| has several rows|'
  comm -23 <(echo "$raised") <(echo "$provoked") | sed 's|$| is provoked by no test|'
)
echo "${faults:-$(wc -l <<<"$raised") codes are documented${1:+ and provoked}}"
[[ -z $faults ]]
