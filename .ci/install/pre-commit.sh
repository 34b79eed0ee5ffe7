#!/usr/bin/env bash
# The pre-commit framework, whose hooks must keep running beside tdd's.
set -euo pipefail

command -v pre-commit >/dev/null && exit
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends pre-commit >/dev/null
