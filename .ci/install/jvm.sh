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

# Each audit under test borrows from the user's Maven repository, and would otherwise download all of this for itself.
if [[ ! -e $tools/maven-repository-filled ]]; then
  project=$(mktemp -d)
  cp -R "$(dirname "$0")/../../fixtures/projects/maven/." "$project"
  (cd "$project" && MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn --batch-mode --quiet test)
  rm -rf "$project"
  touch "$tools/maven-repository-filled"
fi
