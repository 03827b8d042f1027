#!/usr/bin/env bash
# Usage: test/run.sh [CMAKE_ARGUMENT...]
# Installs missing packages, builds in $PM_BUILD_DIR or build, and runs every test.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=${PM_BUILD_DIR:-$root/build}

"$root/tools/scripts/install-deps.sh" build test
"$root/tools/scripts/build.sh" "$build" -DPM_BUILD_TESTS=ON "$@"
ctest --test-dir "$build" --parallel "${PM_JOBS:-$(nproc)}" --output-on-failure --no-tests=error
