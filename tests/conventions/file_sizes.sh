#!/usr/bin/env bash
# Fails when the last commit has a file of over 1 MB, such as a core dump or a build's output.
set -euo pipefail
[[ -e .git ]] || exit 77
git ls-tree -r --long HEAD | awk '$4 > 1000000 { print; found = 1 } END { exit found }'
