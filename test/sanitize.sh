#!/usr/bin/env bash
# Usage: test/sanitize.sh [CMAKE_ARGUMENT...]
# Runs the modeler's unit tests, and a short fuzz of every parser, under AddressSanitizer and UBSan.
# One build in the folder `sanitized` of $PM_BUILD_DIR or build serves both.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=${PM_BUILD_DIR:-$root/build}/sanitized
# RapidJSON adds to the null pointer of an empty stack, harmlessly, to see whether it must grow.
flags=(-gline-tables-only "-fsanitize=address,undefined" -fno-sanitize=pointer-overflow
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)

"$root/tools/scripts/install-deps.sh" build test
PM_TARGET=sanitized "$root/tools/scripts/build.sh" "$build" -DPM_BUILD_PASS=OFF -DPM_BUILD_TESTS=ON \
  -DPM_BUILD_FUZZER=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=clang \
  -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_C_FLAGS="${flags[*]}" -DCMAKE_CXX_FLAGS="${flags[*]}" "$@"
ctest --test-dir "$build" --parallel "${PM_JOBS:-$(nproc)}" --output-on-failure --no-tests=error \
  --tests-regex '^(unit|fuzz)'
