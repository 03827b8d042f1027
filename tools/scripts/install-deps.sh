#!/usr/bin/env bash
# Usage: tools/scripts/install-deps.sh [--list] [GROUP...]
# Installs the Debian 12 packages of the groups that are missing, through sudo when not root.
# The groups are build (the default), test, lint, llvm-19, llvm-22 and aarch64.
# --list only prints the packages.
set -euo pipefail

build=(
  clang
  cmake
  g++
  libboost-dev
  libcli11-dev
  libeigen3-dev
  libfmt-dev
  libmimalloc-dev
  libopenmpi-dev
  libpugixml-dev
  libtbb-dev
  libtomlplusplus-dev
  libhwloc-dev
  libzip-dev
  llvm-dev
  make
  ninja-build
  nlohmann-json3-dev
  openmpi-bin
  rapidjson-dev
  zlib1g-dev
)
test=(
  chromium
  chromium-driver
  chromium-sandbox
  firefox-esr
  git
  iproute2
  libbenchmark-dev
  libclang-rt-14-dev
  libgmock-dev
  libgtest-dev
  libmpich-dev
  libomp-dev
  librapidcheck-dev
  libsimgrid-dev
  lld
  llvm-14-tools
  mpich
  munge
  pybind11-dev
  python3
  python3-dev
  python3-matplotlib
  python3-pandas
  python3-pip
  python3-setuptools
  python3-websocket
  python3-wheel
  slurm-wlm
)
lint=(
  clang-format-14
  clang-tidy-22
  flake8
  git
  mypy
  shellcheck
)
llvm_19=(
  clang-19
  flang-19
  libclang-rt-19-dev
  lld-19
  llvm-19-dev
  llvm-19-tools
)
llvm_22=(
  clang-22
  flang-22
  lld-22
  llvm-22-dev
  llvm-22-tools
)
aarch64=(
  libc6-dev-arm64-cross
  libgcc-12-dev-arm64-cross
  libstdc++-12-dev-arm64-cross
  qemu-user
)

say() {
  echo "install-deps: $*" >&2
}

list_only=false
if [[ ${1:-} == --list ]]; then
  list_only=true
  shift
fi

wanted=()
for group in "${@:-build}"; do
  case $group in
  build) wanted+=("${build[@]}") ;;
  test) wanted+=("${test[@]}") ;;
  lint) wanted+=("${lint[@]}") ;;
  llvm-19) wanted+=("${llvm_19[@]}") ;;
  llvm-22) wanted+=("${llvm_22[@]}") ;;
  aarch64) wanted+=("${aarch64[@]}") ;;
  *)
    say "unknown group '$group'; the groups are build, test, lint, llvm-19, llvm-22 and aarch64"
    exit 2
    ;;
  esac
done

if $list_only; then
  echo "${wanted[*]}"
  exit 0
fi
if [[ -n ${PM_NO_INSTALL:-} ]]; then
  exit 0
fi
if ! command -v apt-get >/dev/null; then
  say "there is no apt-get here, so nothing is installed. On Debian the packages are: ${wanted[*]}"
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) || true
  [[ " $status" == *" installed "* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
if ((EUID == 0)); then
  say "installing missing packages: ${missing[*]}"
elif command -v sudo >/dev/null; then
  say "installing missing packages through sudo: ${missing[*]}"
  apt_get=(sudo "${apt_get[@]}")
else
  say "packages are missing and there is no sudo. Have root run:"
  echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
  say "or set PM_NO_INSTALL=1 to go on with what is here"
  exit 1
fi

# One unreachable source need not matter, so let the installation decide.
"${apt_get[@]}" update || say "could not update every package list; trying with those at hand"
if ! "${apt_get[@]}" install --yes --no-install-recommends "${missing[@]}"; then
  say "the installation failed; set PM_NO_INSTALL=1 to go on with what is here"
  exit 1
fi
