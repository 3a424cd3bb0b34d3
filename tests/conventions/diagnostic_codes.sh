#!/usr/bin/env bash
# Run from the project's root. Fails unless the codes in the source are exactly those that have a
# row under docs/errors/, each has only one row, and each appears in a test.
set -euo pipefail

code='W[0-9]{4}'
raised=$(grep -rhv '^ *//' --include='*.cpp' --include='*.h' generator runtime tools |
  grep -oE "$code" | sort -u)
rows=$(grep -rhoE "^\| *\`?$code" docs/errors | grep -oE "$code" | sort)
tested=$(grep -rhoIE "$code" tests | sort -u)

faults=$(
  comm -23 <(echo "$raised") <(uniq <<<"$rows") | sed 's|$| has no row under docs/errors/|'
  comm -13 <(echo "$raised") <(uniq <<<"$rows") | sed 's|$| is documented but never raised|'
  uniq -d <<<"$rows" | sed 's|$| has several rows|'
  comm -23 <(echo "$raised") <(echo "$tested") | sed 's|$| appears in no test|'
)
echo "${faults:-$(wc -l <<<"$raised") codes are documented and tested}"
[[ -z $faults ]]
