#!/usr/bin/env bash
# Installs missing packages, builds PriorModel, measures the MPI example F0, predicts a larger run
# and writes a report.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=${PM_BUILD_DIR:-$root/build}
work=$build/quickstart

show() {
  printf '\n$ %s\n' "$*" >&2
  "$@"
}

"$root/tools/scripts/install-deps.sh" build
PM_TARGET=programs "$root/tools/scripts/build.sh" "$build" >&2

PATH=$(realpath "$build")/bin:$PATH
rm -rf "$work"
mkdir -p "$work"
cd "$work"
# Open MPI refuses root, which is the usual user of a container.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

show env OMPI_CC=pm-cc mpicc -O2 -g "$root/examples/f0/f0.c" -o f0
show pm-run --param p=2:10:2 --param n=10000:50000:10000 --no-model -- ./f0 '{n}'
show pm-model pm-dumps --select F0 --at p=2,n=1e7
show pm-model report pm-dumps --at p=2,n=1e7 --out report.html
printf '\nThe measurements and report.html are in %s\n' "$PWD" >&2
