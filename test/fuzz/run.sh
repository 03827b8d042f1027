#!/usr/bin/env bash
# Usage: test/fuzz/run.sh [SECONDS [PARSER...]]
# Fuzzes the parsers with the build that test/sanitize.sh has made. With SECONDS it searches for that
# long in each, and keeps what it learns. Without, it tries a fixed number of inputs from a fixed seed.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
build=$(realpath -m "${PM_BUILD_DIR:-$root/build}")/sanitized
seeds=$root/test/fuzz/seeds
seconds=${1:-}

# For each parser: the inputs of a short run, their greatest length, and the seeds. A file *.txt of
# the seeds' folder has one a line.
declare -A parsers=(
  [readers]="2000 14000 test/unit/io/fixtures test/fuzz/seeds/part.pm.json test/fuzz/seeds/mpi.cubex"
  [saved_models]="1000 26000 test/programs/data/simulated-grid-v1.pm-models"
  [run_folders]="10000 60"
  [expressions]="4000 100"
  [expectations]="4000 150"
  [machine_files]="2000 4000 test/unit/laws/data/machine-v1.json"
  [plans]="2000 2000 test/unit/run/data/plan-v1.toml"
  [value_lists]="4000 60"
  [commands]="4000 100"
  [filters]="10000 600 test/lit/run/Inputs/example.filter"
  [parameters]="10000 100"
  [dump_merges]="4000 8000 test/fuzz/seeds/part.pm.json"
)

fuzz() {
  local parser=$1 runs length files file
  read -r runs length files <<<"${parsers[$parser]}"
  local corpus=$build/corpus/$parser limit=("-max_total_time=$seconds")
  if [[ -z $seconds ]]; then
    corpus=$build/seeded/$parser
    limit=(-seed=1 -reload=0 "-runs=$runs")
    rm -rf "$corpus"
  fi
  mkdir -p "$corpus"
  for file in $files; do
    cp -r "$root/$file" "$corpus"
  done
  if [[ -f $seeds/$parser.txt ]]; then
    awk -v to="$corpus/line" '{ printf "%s", $0 > (to NR) }' "$seeds/$parser.txt"
  fi

  # Addresses steer libFuzzer, so they are fixed too where the system allows it.
  local launcher=(setarch -R) log=$corpus.log summary start=$SECONDS
  "${launcher[@]}" true 2>/dev/null || launcher=()
  if ! summary=$(PM_FUZZ=$parser "${launcher[@]}" "$build/bin/fuzzer" "${limit[@]}" \
    -max_len="$length" -timeout=60 -artifact_prefix="$corpus-" "$corpus" 2>"$log"); then
    grep -av '^#[0-9]' "$log" | tail -n 80
    echo "$parser: FAILED. To repeat it: PM_FUZZ=$parser $build/bin/fuzzer INPUT"
    return 1
  fi
  echo "$parser: $summary, $((SECONDS - start)) s"
  # Seeds that have gone stale would leave all but the first check untried.
  [[ $summary != "accepted 0 "* ]]
}

chosen=("${@:2}")
((${#chosen[@]} > 0)) || chosen=("${!parsers[@]}")
for parser in "${chosen[@]}"; do
  if [[ -z ${parsers[$parser]:-} ]]; then
    echo "fuzz: there is no parser '$parser'; they are ${!parsers[*]}" >&2
    exit 2
  fi
done
if [[ ! -x $build/bin/fuzzer ]]; then
  echo "fuzz: run test/sanitize.sh first, which builds the fuzzer" >&2
  exit 2
fi

status=0
for parser in "${chosen[@]}"; do
  fuzz "$parser" || status=1
done
exit "$status"
