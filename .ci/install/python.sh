#!/usr/bin/env bash
# Python with pytest, the oldest of each that tdd supports with the plugins that change how pytest runs, Django, and the
# package managers.
set -euo pipefail

tools=${XDG_CACHE_HOME:-$HOME/.cache}/tdd-audit-tests
environment() {
  if [[ ! -x $tools/$1/bin/pytest ]]; then
    micromamba create --yes --quiet --channel conda-forge --prefix "$tools/$1" "${@:2}"
  fi
}

# from_pypi NAME PROGRAM PACKAGE...
from_pypi() {
  if [[ ! -x $tools/$1/bin/$2 ]]; then
    "$tools/python/bin/python" -m venv --clear "$tools/$1"
    "$tools/$1/bin/pip" install --quiet "${@:3}"
  fi
}

environment python python=3.13 pip 'pytest>=8'
# conda-forge lags behind the pytest that users get.
"$tools/python/bin/python" -m pip install --quiet 'pytest>=9.2'
environment python-old python=3.8 pytest=7 pytest-cov pytest-xdist pytest-rerunfailures
environment python-pytest6 python=3.8 pytest=6.2
from_pypi python-django django-admin 'django>=5.2,<6' pytest-django
from_pypi python-managers pipenv uv poetry pipenv
