#!/usr/bin/env bash
# built_ins.sh WARREN VERB ARGUMENT... runs `lock` or `compat` on Warren's own components. The
# command leaves those out of a project's lock, so it is given a copy in another package.
set -euo pipefail
schemas=$(dirname "$0")/../../proto/warren
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

mkdir "$copy/released"
for path in "$schemas"/*.proto; do
  name=$(basename "$path")
  # The first is no data, and the second has the field kinds that only the original can declare.
  [[ $name != options.proto && $name != entity.proto ]] || continue
  sed -E -e 's/^package warren;/package released;/; s/needs = "warren\./needs = "released./' \
    -e 's/ (EntityRef|TemplateRef) / warren.\1 /' \
    -e '/options\.proto|entity\.proto/! s|^(import (public )?")warren/|\1released/|' \
    "$path" >"$copy/released/$name"
done
"$@" --proto "$copy"
