#!/usr/bin/env bash
# What the tests of faults use: ps, mount, and ssh-keygen to sign commits.
set -euo pipefail

command -v ps >/dev/null && command -v mount >/dev/null && command -v ssh-keygen >/dev/null && exit
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends procps mount openssh-client >/dev/null
