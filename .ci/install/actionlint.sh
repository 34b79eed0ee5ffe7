#!/usr/bin/env bash
# The checker for the workflows that `tdd init` writes.
set -euo pipefail

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/tdd-audit-tests/actionlint
[[ -x $prefix/bin/actionlint ]] || micromamba create --yes --quiet --channel conda-forge --prefix "$prefix" actionlint
