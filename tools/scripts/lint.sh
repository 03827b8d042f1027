#!/usr/bin/env bash
# Usage: tools/scripts/lint.sh [FILE...]
# Checks the files, or all that git knows, with clang-format, clang-tidy, shellcheck, flake8 and
# mypy. clang-tidy needs a configured build folder: $PM_BUILD_DIR, or build.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$(realpath -m "${PM_BUILD_DIR:-$root/build}")
jobs=${PM_JOBS:-$(nproc)}
# The versions are fixed because each release formats and warns differently.
clang_format=clang-format-14
clang_tidy=clang-tidy-22

if (($# > 0)); then
  mapfile -t files < <(realpath -e --relative-to="$root" "$@")
  ((${#files[@]} == $#)) || exit 2
  cd "$root"
else
  cd "$root"
  mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi

formatted=() compiled=() programs=() shell=() python=() typed=()
for file in "${files[@]}"; do
  [[ -f $file ]] || continue
  case $file in
  *.c | *.cpp)
    formatted+=("$file")
    if grep -qsF "\"$root/$file\"" "$build/compile_commands.json"; then
      compiled+=("$file")
    else
      programs+=("$file")
    fi
    ;;
  *.h | *.hpp | *.js) formatted+=("$file") ;;
  *.sh | .ci/run) shell+=("$file") ;;
  *.py | *.pyi)
    python+=("$file")
    [[ $file == test/* && $file != test/benchmarks/* ]] || typed+=("$file")
    ;;
  esac
done

failed=()
# check NAME COUNT COMMAND...: runs the command if there are files for it.
check() {
  local name=$1 count=$2 start=$SECONDS
  shift 2
  ((count > 0)) || return 0
  "$@" || failed+=("$name")
  echo "$name: $count files, $((SECONDS - start)) s"
}

tidy_compiled() {
  printf '%s\0' "${compiled[@]}" |
    xargs -0 -n 1 -P "$jobs" "$clang_tidy" --quiet -p "$build" \
      --extra-arg=-Wno-unknown-warning-option --extra-arg=-fno-caret-diagnostics \
      --extra-arg=-Wno-error
}

# Sources that CMake does not compile as targets: the runtime, examples and lit tests.
tidy_programs() {
  local flags=(-Iruntime -Iruntime/include -Imodeler -Imodeler/include -fopenmp
    -fno-caret-diagnostics) folder status=0
  for folder in $(mpicc --showme:incdirs); do
    flags+=(-isystem "$folder")
  done
  printf '%s\0' "${programs[@]}" |
    xargs -0 -P "$jobs" -I{} "$clang_tidy" --quiet {} -- "${flags[@]}" || status=1
  return "$status"
}

if ((${#compiled[@]} + ${#programs[@]} > 0)) && [[ ! -f $build/compile_commands.json ]]; then
  echo "lint.sh: configure $build first: cmake -B $build -DPM_BUILD_TESTS=ON" >&2
  exit 2
fi

check clang-format ${#formatted[@]} "$clang_format" --dry-run --Werror "${formatted[@]}"
check shellcheck ${#shell[@]} shellcheck --external-sources "${shell[@]}"
check flake8 ${#python[@]} /usr/bin/python3 -m flake8 "${python[@]}"
check mypy ${#typed[@]} /usr/bin/python3 -m mypy --strict --ignore-missing-imports \
  --cache-dir "$build/mypy" "${typed[@]}"
check clang-tidy ${#compiled[@]} tidy_compiled
check "clang-tidy on programs" ${#programs[@]} tidy_programs

if ((${#failed[@]} > 0)); then
  echo "lint.sh: failed: ${failed[*]}" >&2
  exit 1
fi
