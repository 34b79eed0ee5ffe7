#!/usr/bin/env bash
# Python with pytest; and the oldest of each that tdd supports, with the plugins that change how pytest runs.
set -euo pipefail

tools=${XDG_CACHE_HOME:-$HOME/.cache}/tdd-audit-tests
environment() {
  if [[ ! -x $tools/$1/bin/pytest ]]; then
    micromamba create --yes --quiet --channel conda-forge --prefix "$tools/$1" "${@:2}"
  fi
}

environment python python=3.13 pip 'pytest>=8'
environment python-old python=3.8 pytest=7 pytest-cov pytest-xdist pytest-rerunfailures
