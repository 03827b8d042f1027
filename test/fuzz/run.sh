#!/usr/bin/env bash
# Usage: test/fuzz/run.sh [SECONDS [SEED_FOLDER...]]
# Fuzzes every reader with libFuzzer under AddressSanitizer and UBSan. The corpus, and any input
# that fails, stay in build-fuzz.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$root/build-fuzz
seconds=${1:-300}
# RapidJSON adds to the null pointer of an empty stack, harmlessly, to see whether it must grow.
flags=(-O1 -gline-tables-only "-fsanitize=address,undefined" -fno-sanitize=pointer-overflow
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)

cmake -S "$root" -B "$build" --log-level=NOTICE -DPM_BUILD_PASS=OFF -DPM_BUILD_TESTS=ON \
  -DPM_BUILD_FUZZER=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++ \
  -DCMAKE_CXX_FLAGS="${flags[*]} -fsanitize=fuzzer-no-link"
cmake --build "$build" --parallel "${PM_JOBS:-$(nproc)}" --target reader_fuzzer
mkdir -p "$build/corpus"
"$build/bin/reader_fuzzer" -max_total_time="$seconds" -max_len=20000 -timeout=5 \
  -artifact_prefix="$build/" "$build/corpus" "$root/test/unit/io/fixtures" "${@:2}"
