#!/usr/bin/env bash
# A JDK and Maven from Debian, and Gradle from conda-forge: Debian's is too old for JUnit 5.
set -euo pipefail

if ! command -v mvn >/dev/null || ! command -v javac >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends default-jdk-headless maven >/dev/null
fi
tools=${XDG_CACHE_HOME:-$HOME/.cache}/tdd-audit-tests
if [[ ! -x $tools/gradle/bin/gradle ]]; then
  micromamba create --yes --quiet --no-deps --channel conda-forge --prefix "$tools/gradle" gradle
fi
