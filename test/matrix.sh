#!/usr/bin/env bash
# Usage: test/matrix.sh [LLVM_VERSION...] [mpi-5] [aarch64]
# Builds the plugin and the wrappers for each version of LLVM and runs their tests, with Debian's MPI
# libraries and with flang. The last version then also serves for these:
#   mpi-5    the MPI tests with Open MPI 5 and MPICH 5, which micromamba takes from conda-forge
#   aarch64  the runtime's tests under QEMU
# The default is 14 19 22 mpi-5 aarch64. Installs missing Debian packages.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
base=$(realpath -m "${PM_BUILD_DIR:-$root/build}")
version=14
skipped=()

# Usage: check FILTER [CMAKE_ARGUMENT...]. All variants share a folder, as only the runtime differs.
check() {
  local groups=(build test)
  ((version == 14)) || groups+=("llvm-$version")
  "$root/tools/scripts/install-deps.sh" "${groups[@]}"
  # Optimising the plugin would take longer than it saves in these tests.
  "$root/tools/scripts/build.sh" "$base/llvm-$version" -DPM_BUILD_MODELER=OFF -DPM_BUILD_TESTS=ON \
    -DPM_WERROR=ON -DCMAKE_CXX_FLAGS_RELEASE="-O0 -DNDEBUG" \
    -DLLVM_DIR="/usr/lib/llvm-$version/lib/cmake/llvm" -UPM_MPI_COMPILERS -UPM_RUNTIME_TARGET "${@:2}"
  LIT_FILTER=$1 ctest --test-dir "$base/llvm-$version" --output-on-failure --no-tests=error
}

check_mpi_5() {
  local library
  for library in openmpi mpich; do
    if [[ -x $base/mpi-5/$library/bin/mpicc ]]; then
      continue
    elif [[ -n ${PM_NO_INSTALL:-} ]]; then
      skipped+=("Open MPI 5, MPICH 5 and the standard ABI, since PM_NO_INSTALL is set")
      return
    elif ! command -v micromamba >/dev/null; then
      skipped+=("Open MPI 5, MPICH 5 and the standard ABI, since micromamba is not on PATH")
      return
    fi
    micromamba create --quiet --yes --prefix "$base/mpi-5/$library" --override-channels \
      --channel conda-forge "$library=5"
  done
  check ':: mpi/' -DPM_MPI_COMPILERS="$base/mpi-5/openmpi/bin/mpicc;$base/mpi-5/mpich/bin/mpicc"
}

check_aarch64() {
  "$root/tools/scripts/install-deps.sh" aarch64
  # These need no library beyond those of C and C++, and call their program ./app.
  local tests='run/(counts|endings|filter|library_code|lto|namesakes|recursion|static|std_thread'
  tests+='|coroutines|early_code|handler_jumps|leaf_bodies|own_libc|structure|threads|trips)\.'
  tests+='|mpi/(many_ranks|missing_family)\.'
  check "$tests" -DPM_RUNTIME_TARGET=aarch64-linux-gnu -DPM_MPI_COMPILERS=
}

(($# > 0)) || set -- 14 19 22 mpi-5 aarch64
for variant in "$@"; do
  if [[ ! $variant =~ ^([0-9]+|mpi-5|aarch64)$ ]]; then
    echo "matrix: '$variant' is no version of LLVM, nor mpi-5 or aarch64" >&2
    exit 2
  fi
done
for variant in "$@"; do
  case $variant in
  mpi-5) check_mpi_5 ;;
  aarch64) check_aarch64 ;;
  *)
    version=$variant
    check .
    ;;
  esac
done
for what in "${skipped[@]}"; do
  echo "matrix: SKIPPED the tests with $what" >&2
done
