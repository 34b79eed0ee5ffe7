#!/usr/bin/env bash
# CMake, a C++ compiler and GoogleTest.
set -euo pipefail

command -v cmake >/dev/null && command -v c++ >/dev/null && [[ -d /usr/include/gtest ]] && exit
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends cmake make g++ libgtest-dev >/dev/null
