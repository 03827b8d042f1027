#!/usr/bin/env bash
# Usage: tools/scripts/build.sh FOLDER [CMAKE_ARGUMENT...]
# Configures and builds the project in FOLDER, with $PM_JOBS or all cores. $PM_TARGET names
# one target to build.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$1
shift

generator=()
if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then
  generator=(-G Ninja)
fi
cmake -S "$root" -B "$build" --log-level=NOTICE "${generator[@]}" "$@"
cmake --build "$build" --parallel "${PM_JOBS:-$(nproc)}" --target "${PM_TARGET:-all}"
