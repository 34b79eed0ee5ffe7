#!/usr/bin/env bash
# Ruby and RSpec.
set -euo pipefail

command -v rspec >/dev/null && exit
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ruby-rspec >/dev/null
