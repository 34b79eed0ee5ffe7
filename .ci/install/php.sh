#!/usr/bin/env bash
# PHP, PHPUnit and Composer.
set -euo pipefail

command -v phpunit >/dev/null && command -v composer >/dev/null && exit
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends phpunit composer >/dev/null
