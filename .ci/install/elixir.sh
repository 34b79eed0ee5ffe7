#!/usr/bin/env bash
# Elixir, which brings Mix and ExUnit.
set -euo pipefail

command -v elixir >/dev/null && exit
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends elixir >/dev/null
