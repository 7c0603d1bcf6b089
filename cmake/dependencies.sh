# shellcheck shell=bash
# Finds what the tour needs and the machine lacks, and installs it where there is apt.

have() { command -v "$1" >/dev/null; }

have_header() {
  have "${CXX:-c++}" &&
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    "${CXX:-c++}" -std=c++17 -E -x c++ - >/dev/null 2>&1
}

have_recent_cmake() {
  have cmake && printf '3.25\n%s\n' "$(cmake --version | awk 'NR == 1 { print $3 }')" | sort -C -V
}

have_loader() {
  have "${CXX:-c++}" &&
    echo 'int main() {}' | "${CXX:-c++}" -x c++ - -lOpenCL -o /dev/null 2>/dev/null
}

have_driver() {
  [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

# Each of these prints a line for each thing that is missing: its Debian package, then what it is.
missing_for_lessons() {
  have "${CXX:-c++}" || echo "g++ a C++20 compiler"
  have_recent_cmake || echo "cmake CMake 3.25 or later"
  have make || echo "make make"
  have_header CL/opencl.hpp || echo "opencl-clhpp-headers the OpenCL C++ headers (OpenCL-CLHPP)"
  have_loader || echo "ocl-icd-opencl-dev the OpenCL loader (ocl-icd) and its headers"
  have_header CLI/CLI.hpp || echo "libcli11-dev CLI11"
  have_header fmt/format.h || echo "libfmt-dev {fmt}"
  have_header nlohmann/json.hpp || echo "nlohmann-json3-dev nlohmann/json"
  have_header jpeglib.h || echo "libjpeg-dev libjpeg-turbo"
  have_header png.h || echo "libpng-dev libpng"
  have_header utf8proc.h || echo "libutf8proc-dev utf8proc"
  have_driver || echo "pocl-opencl-icd an OpenCL driver (PoCL runs on any CPU)"
}

missing_for_tools() {
  missing_for_lessons
  have_header elfutils/libdwfl.h || echo "libdw-dev libdw, from elfutils"
}

# The tools work without these, and then say what they could not check.
missing_optional_packages() {
  have oclgrind || echo oclgrind
  have_header clang-c/Index.h || compgen -G '/usr/lib/llvm-*/include/clang-c/Index.h' >/dev/null ||
    printf '%s\n' libclang-dev clang
}

missing_for_tests() {
  missing_for_tools
  have_header gtest/gtest.h || echo "libgtest-dev GoogleTest"
}

apt_install() {
  local as_root=() answer log
  if [[ $(id -u) != 0 ]]; then
    printf 'To install them:\n  sudo apt-get update && sudo apt-get install -y %s\n' "$*"
    printf 'Run that now? [y/N] '
    read -r answer || echo
    [[ $answer == [yY]* ]] || return 1
    as_root=(sudo)
  fi
  echo "Installing $*"
  log=$(
    "${as_root[@]}" apt-get update -qq 2>&1  # One unreachable source need not stop the installation.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" </dev/null 2>&1
  ) || { echo "$log" && return 1; }
}

# Takes a folder, then the packages of conda-forge to put there.
install_from_conda() {
  [[ -f $1/installed ]] && return
  have micromamba || { echo "error: micromamba is needed, to install ${*:2}" && exit 3; }
  rm -rf "$1"
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
  touch "$1/installed"
}

# Takes `lessons`, `tools` or `tests`, each of which needs more than the one before.
install_what_is_missing() {
  local purpose=${1:-tests} missing packages=()
  missing=$("missing_for_$purpose")
  if [[ -z $missing ]]; then return; fi

  echo "The tour needs these, and did not find them:"
  cut -d' ' -f2- <<<"$missing" | sed 's/^/  /'
  if ! have apt-get; then
    echo "Install them with this system's package manager, then run ./tour again."
    exit 3
  fi
  mapfile -t packages < <(cut -d' ' -f1 <<<"$missing")
  [[ $purpose == lessons ]] || mapfile -t -O "${#packages[@]}" packages < <(missing_optional_packages)
  if ! apt_install "${packages[@]}"; then
    echo "error: they were not installed. Install them, then run ./tour again."
    exit 3
  fi
  missing=$("missing_for_$purpose")
  if [[ -n $missing ]]; then
    echo "error: this system's packages do not provide: $(cut -d' ' -f2- <<<"$missing" | paste -sd,)"
    exit 3
  fi
}

# Nobody is asked for these alone.
install_optional_if_root() {
  local packages
  mapfile -t packages < <(missing_optional_packages)
  if ((${#packages[@]})) && have apt-get && [[ $(id -u) == 0 ]]; then
    apt_install "${packages[@]}" || echo "note: ${packages[*]} could not be installed; going on without"
  fi
}

install_pocl_if_absent() {
  if have apt-get && [[ ! -f /etc/OpenCL/vendors/pocl.icd ]]; then
    echo "No installed driver offers a device. PoCL runs on any CPU."
    apt_install pocl-opencl-icd || exit 3
  fi
}
