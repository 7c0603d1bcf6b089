#!/usr/bin/env bash
# Runs every program on each driver that Debian and conda-forge have, and prints the README's table.
# Name some of the drivers to run only those. The programs' output is kept in build/drivers.
set -euo pipefail
shopt -s extglob
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=${CLTOUR_BUILD_DIR:-$root/build}
# shellcheck source=cmake/dependencies.sh
source "$root/cmake/dependencies.sh"

all_drivers=(pocl pocl7 intel rusticl oclgrind)
seconds_each=120

# Sets $version to that of a Debian package, which is installed first if need be.
from_debian() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] || apt_install "$1"
  version=$(dpkg-query -W -f '${source:Upstream-Version}' "$1")
}

# Installing Mesa's package would add two platforms to the whole machine, so it is only unpacked.
unpack_mesa() {
  if [[ ! -f $1/installed ]]; then
    apt_install --no-install-recommends libclc-15 libllvmspirvlib15 libgl1-mesa-dri
    rm -rf "$1" && mkdir -p "$1"
    (cd "$1" && apt-get download -qq mesa-opencl-icd && dpkg-deb --extract ./*.deb . && touch installed)
  fi
  version=$(dpkg-deb --field "$1"/*.deb Version | cut -d- -f1)
}

# Installs the driver, and sets $title, its $library, and the $settings that it needs.
set_up() {
  local version prefix
  settings=()
  case $1 in
    pocl)
      from_debian pocl-opencl-icd
      title="PoCL $version" library=$(</etc/OpenCL/vendors/pocl.icd)
      ;;
    pocl7)
      prefix=$root/.cache/pocl-7.1
      install_from_conda "$prefix" pocl-cpu=7.1
      title="PoCL 7.1" library=$prefix/lib/libpocl.so.2
      ;;
    intel)
      prefix=$root/.cache/intel-2026.2
      install_from_conda "$prefix" intel-opencl-rt=2026.2
      title="Intel's CPU runtime 2026.2" library=$prefix/lib/intel-ocl-cpu/libintelocl.so
      settings=("LD_LIBRARY_PATH=$prefix/lib")
      ;;
    rusticl)
      unpack_mesa "$root/.cache/mesa"
      title="rusticl $version, on llvmpipe" library=$(echo "$root"/.cache/mesa/usr/lib/*/libRusticlOpenCL.so.1)
      settings=(RUSTICL_ENABLE=llvmpipe)
      ;;
    oclgrind)
      from_debian oclgrind
      title="Oclgrind $version" library=/usr/lib/oclgrind/liboclgrind-rt-icd.so
      ;;
  esac
} >&2

# A line for each run: the samples, the plain programs, then the tools.
commands() {
  local folder name
  for folder in "$root"/samples/[0-9]*; do
    name=$(basename "$folder" | cut -d_ -f2- | tr _ -)
    printf '%s\n' "cltour-$name" "lesson-$name"
  done
  printf '%s\n' cltour-hello-c "cltour-bench --rounds 1 --no-clblast" \
    "cltour-exercise check reduce solutions/reduce.cl" \
    "cltour-exercise check early_reuse programs/solutions/early_reuse.cpp" \
    "cltour-run solutions/vector_add.cl --global 4096 a=iota:4096 b=zeros:4096 c=ones:4096 n=4096 --expect c=iota:4096" \
    "cltour-check --strict -- cltour-work-groups" "cltour-trace -- cltour-work-groups"
}

# Runs a program where only this driver is to be seen, in a folder of its own.
on_driver() {
  env --chdir="$folder" --unset=CLTOUR_DEVICE --unset=OCL_ICD_FILENAMES "${settings[@]}" \
    PATH="$build/bin:$PATH" OCL_ICD_VENDORS="$folder/vendors/" XDG_STATE_HOME="$folder" \
    timeout --kill-after=5 "$seconds_each" "$@" </dev/null
}

# The first sentence of a program's last line, with no device's name in it.
reason_in() {
  local line
  line=$(tail -n 1 "$1")
  line=${line#@(error|Skipped): }
  line=${line//"$device"/this device}
  echo "${line%%. *}"
}

# Prints the driver's row. Programs that stop for the same reason are named together.
run_all() {
  local folder=$build/drivers/$1 device words log status reason passed=0 total=0 reasons=() cell=
  local -A programs=()
  rm -rf "$folder" && mkdir -p "$folder/vendors"
  echo "$library" >"$folder/vendors/driver.icd"
  ln -s "$root/kernels/exercises/solutions" "$root/tools/exercise/programs" "$folder"
  device=$(on_driver cltour-devices | sed -n 's/.*the samples use //p')

  while read -ra words; do
    log=$folder/$((++total))-${words[0]}.txt status=0 SECONDS=0
    on_driver "${words[@]}" >"$log" 2>&1 || status=$?
    printf '%-9s exit %-3s %2s s  %s\n' "$1" "$status" "$SECONDS" "${words[*]}" >&2
    case $status in
      0) passed=$((passed + 1)) && continue ;;
      77) reason=$(reason_in "$log") ;;
      124 | 137) reason="**FAILED**, not done in $seconds_each s" failed=1 ;;
      *) reason="**FAILED**, with exit status $status" failed=1 ;;
    esac
    [[ -v programs[$reason] ]] || reasons+=("$reason")
    programs[$reason]+="${programs[$reason]:+, }\`${words[0]}\`"
  done < <(commands)

  for reason in "${reasons[@]}"; do cell+="${cell:+<br>}${programs[$reason]}: $reason"; done
  rows+=("| $title | $passed of $total | ${cell:-None} |")
}

for driver; do
  [[ " ${all_drivers[*]} " == *" $driver "* ]] && continue
  echo "error: there is no driver named '$driver'. Choose from: ${all_drivers[*]}" >&2
  exit 2
done
[[ $# != 0 ]] || set -- "${all_drivers[@]}"

"$root/tour" hello --version >/dev/null # It installs what the build needs, and configures it.
cmake --build "$build" --parallel "$(nproc)" --target programs lessons >&2
rows=("| Driver | Passed | Skipped, and why |" "|---|---|---|") failed=0
for driver; do
  set_up "$driver"
  run_all "$driver"
done
printf '%s\n' "${rows[@]}"
exit "$failed"
