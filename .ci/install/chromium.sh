#!/usr/bin/env bash
# A real browser, for the HTML reports and the explorer.
set -euo pipefail

command -v chromium >/dev/null && exit
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
