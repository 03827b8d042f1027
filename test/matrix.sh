#!/usr/bin/env bash
# Usage: test/matrix.sh [LLVM_VERSION...]
# Builds the plugin and the wrappers for each version of LLVM (14, 19 and 22 by default) and runs
# their tests, with every MPI library and with flang. Installs missing Debian packages.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
base=${PM_BUILD_DIR:-$root/build}
versions=("$@")
((${#versions[@]} > 0)) || versions=(14 19 22)

for version in "${versions[@]}"; do
  groups=(build test)
  ((version == 14)) || groups+=("llvm-$version")
  "$root/tools/scripts/install-deps.sh" "${groups[@]}"
  # Optimising the plugin would take longer than it saves in these tests.
  "$root/tools/scripts/build.sh" "$base/llvm-$version" -DPM_BUILD_MODELER=OFF -DPM_BUILD_TESTS=ON \
    -DPM_WERROR=ON -DCMAKE_CXX_FLAGS_RELEASE="-O0 -DNDEBUG" \
    -DLLVM_DIR="/usr/lib/llvm-$version/lib/cmake/llvm"
  ctest --test-dir "$base/llvm-$version" --output-on-failure --no-tests=error
done
