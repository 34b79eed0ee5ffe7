#!/usr/bin/env bash
# Node 22 and 24, for the runners that need a later Node than tdd does.
set -euo pipefail

tools=${XDG_CACHE_HOME:-$HOME/.cache}/tdd-audit-tests
for major in 22 24; do
  if [[ ! -x $tools/node$major/bin/node ]]; then
    micromamba create --yes --quiet --channel conda-forge --prefix "$tools/node$major" "nodejs=$major"
  fi
done
