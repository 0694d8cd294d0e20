#!/usr/bin/env bash
# Usage: install-dependencies.sh BUILD_DIR build|nvcc|test|sanitize|lint|bench|package|vsix
# Installs what is missing of one group: Debian's packages with apt-get, and NVIDIA's programs, which
# Debian lacks, from conda-forge into BUILD_DIR/tools. It says what it will do first.
set -euo pipefail

tools=$(realpath -m "$1")/tools
group=$2

fail() {
  printf 'warplint: %s\n' "$*" >&2
  exit 1
}

install_debian() {
  if ! command -v apt-get >/dev/null; then
    echo "warplint: there is no apt-get here; this needs your system's versions of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "warplint: will install with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
    fail "apt-get could not install ${missing[*]}. LLVM's packages are also at https://apt.llvm.org"
}

# Looks where warplint does.
has_tool() {
  PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin:${CUDA_PATH:-/usr/local/cuda}/bin:$tools/bin \
    command -v "$1" >/dev/null
}

# Looks where CMake does.
has_header() {
  local toolkit directory
  for toolkit in "${CUDA_HOME:-/usr}" "${CUDA_PATH:-/usr}" /usr/local/cuda "$tools" /usr; do
    for directory in "$toolkit" "$toolkit/extras/CUPTI" "$toolkit"/targets/*; do
      [[ -f $directory/include/$1 ]] && return
    done
  done
  return 1
}

# Usage: install_conda_forge PROGRAM_OR_HEADER PACKAGE
install_conda_forge() {
  if [[ $1 == *.h ]]; then has_header "$1"; else has_tool "$1"; fi && return
  local manager action=create
  manager=$(command -v micromamba mamba conda | head -n 1) || true
  [[ -n $manager ]] || fail "$1 is missing. Install the CUDA Toolkit" \
    "(https://developer.nvidia.com/cuda-downloads), or install micromamba" \
    "(https://mamba.readthedocs.io) and run make again to get it from conda-forge."
  [[ -d $tools/conda-meta ]] && action=install
  echo "warplint: will install conda-forge's $2 into $tools with ${manager##*/}"
  "$manager" "$action" --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "$2"
}

# Usage: install_node_packages PACKAGE_THAT_IS_NEEDED [NPM_FLAG]
install_node_packages() {
  command -v npm >/dev/null || install_debian nodejs npm
  [[ -d node_modules/$1 && node_modules/.package-lock.json -nt package-lock.json ]] && return
  echo "warplint: will install the packages of package-lock.json into node_modules with npm"
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error "${@:2}"
}

case $group in
  build)
    install_debian ccache clang-22 cmake g++ libcli11-dev libgmock-dev liblz4-dev libtomlplusplus-dev \
      libzstd-dev llvm-22-dev ninja-build zlib1g-dev
    install_node_packages esbuild --omit=dev
    install_conda_forge "${NVDISASM:-nvdisasm}" cuda-nvdisasm=13.0
    # In a directory of their own, since they need not be of nvdisasm's release.
    tools+=/cupti
    install_conda_forge cupti_range_profiler.h cuda-cupti-dev=13
    install_conda_forge cuda.h cuda-cudart-dev=13
    install_conda_forge crt/host_defines.h cuda-crt=13
    ;;
  nvcc) install_conda_forge "${NVCC:-nvcc}" cuda-nvcc=13.0 ;;
  test)
    install_debian chromium git llvm-22-tools neovim pre-commit python3
    install_node_packages typescript
    ;;
  sanitize) install_debian libclang-rt-22-dev ;;
  lint)
    install_debian clang-format-22 clang-tidy-22 flake8 lua-check mypy shellcheck
    install_node_packages typescript
    ;;
  bench)
    install_debian python3
    install_conda_forge cuobjdump cuda-cuobjdump=13.0
    ;;
  package) install_debian dpkg-dev file ;;
  vsix) install_node_packages @vscode/vsce ;;
  *) fail "no such group: $group" ;;
esac
