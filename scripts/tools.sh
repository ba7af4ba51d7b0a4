#!/usr/bin/env bash
# Finds and installs the programs that `make lab`, the tests and `make lint` need.
set -euo pipefail

readonly USAGE='Usage: scripts/tools.sh [--optional] TOOL...   install those that are missing
       scripts/tools.sh --check TOOL...        install nothing; print the line that would
       scripts/tools.sh --has TOOL...          only set the exit status
       scripts/tools.sh --env                  print shell lines that find what was installed
       scripts/tools.sh --list                 name the tools and their packages (scripts/tools.txt)

Installs with apt-get as root, or else from conda-forge into build/tools (TOOLS_DIR) with
micromamba, mamba or conda. Exits with 1 if a tool is still missing, unless it is optional.
Servers are installed for the tests to start: none is started or left enabled.'

root=$(cd "$(dirname "$0")/.." && pwd)
tools_dir=${TOOLS_DIR:-$root/build/tools}
start_policy=${POLICY_RC_D:-/usr/sbin/policy-rc.d}

declare -A debian conda service
while IFS='| ' read -r tool debian_packages conda_packages its_service; do
  debian[$tool]=${debian_packages//,/ } conda[$tool]=${conda_packages//,/ } service[$tool]=$its_service
done < <(grep -v '^#' "$root/scripts/tools.txt")

debian_packages() { for tool; do printf %s "${debian[$tool]:+ ${debian[$tool]}}"; done; }

# offer VARIABLE FILE: a second version of a tool is named by a variable, and never hides the usual one.
offer() { [[ -n ${!1-} || ! -e $tools_dir/$2 ]] || printf 'export %s=%q\n' "$1" "$tools_dir/$2"; }
prepend() { [[ ! -d $tools_dir/googletest ]] || printf 'export %s=%q\n' "$1" "$tools_dir/$2${!1:+:${!1}}"; }

print_environment() {
  printf 'export PATH=%q\n' "$PATH:$tools_dir/bin:/usr/sbin"
  offer GNUPLOT6 gnuplot6/bin/gnuplot
  offer CUDA12_NVCC cuda12/bin/nvcc
  offer GXX9 gcc9/bin/x86_64-conda-linux-gnu-g++
  offer LOCPATH locales
  prepend CPLUS_INCLUDE_PATH googletest/include
  prepend LIBRARY_PATH lib
  prepend LD_LIBRARY_PATH lib
}

is_installed() (
  eval "$(print_environment)"
  case $1 in
    googletest) ${CXX:-g++} -std=c++17 -M -x c++ -include gtest/gtest.h /dev/null ;;
    german-locale) [[ $(env LC_ALL=de_DE.UTF-8 locale decimal_point) == , ]] ;;
    gnuplot6) [[ -x ${GNUPLOT6-} ]] ;;
    cuda12) [[ -x ${CUDA12_NVCC-} ]] ;;
    gcc9) [[ -x ${GXX9-} ]] ;;
    *) found=$(command -v "$1") && [[ $found != "$tools_dir"/* || -d $tools_dir/$1 ]] ;;
  esac
) &>/dev/null

missing_of() { for tool; do is_installed "$tool" || echo "$tool"; done; }

# Installers print pages; show them only when something went wrong.
quietly() { messages=$("$@" 2>&1 </dev/null) || { tail -n 15 <<<"$messages" >&2 && return 1; }; }

# Debian starts a server as it installs it, unless the start policy exits with 101.
apt_install_without_starting() (
  if [[ ! -e $start_policy ]]; then
    trap 'rm -f "$start_policy"' EXIT
    printf '#!/bin/sh\nexit 101\n' >"$start_policy" && chmod +x "$start_policy" || exit
  fi
  read -r -a packages <<<"$(debian_packages "$@")"
  DEBIAN_FRONTEND=noninteractive quietly apt-get install -y --no-install-recommends --no-remove "${packages[@]}"
)

install_with_apt() {
  [[ -n $(debian_packages "$@") && $(id -u) -eq 0 ]] && command -v apt-get >/dev/null || return 0
  echo "Installing with apt-get:$(debian_packages "$@")"
  quietly apt-get update || true # one dead mirror need not stop the rest
  apt_install_without_starting "$@" || for tool; do apt_install_without_starting "$tool" || true; done
  for tool; do
    [[ -z ${service[$tool]} ]] || systemctl disable "${service[$tool]}" &>/dev/null || true
  done
}

# One environment for each tool, and only the tool itself on the paths: its environment also holds
# compilers and libraries that must not replace the machine's.
install_with_conda() {
  installer=$(command -v micromamba || command -v mamba || command -v conda) || return 0
  for tool; do
    [[ -n ${conda[$tool]} ]] || continue
    read -r -a packages <<<"${conda[$tool]}"
    echo "Installing from conda-forge into $tools_dir/$tool: ${packages[*]}"
    mkdir -p "$tools_dir"/{bin,lib}
    if ! quietly "$installer" create -y -p "$tools_dir/$tool" --override-channels -c conda-forge "${packages[@]}"; then
      rm -rf "${tools_dir:?}/$tool"
    elif [[ $tool == googletest ]]; then
      cp -P "$tools_dir/$tool"/lib/libg{test,mock}* "$tools_dir/lib/"
    elif [[ -x $tools_dir/$tool/bin/$tool ]]; then
      # shellcheck disable=SC2016  # expanded when the wrapper runs
      printf '#!/usr/bin/env bash\nPATH=$PATH:%q exec %q "$@"\n' \
        "$tools_dir/$tool/bin" "$tools_dir/$tool/bin/$tool" >"$tools_dir/bin/$tool"
      chmod +x "$tools_dir/bin/$tool"
    fi
  done
}

# Into the build folder: the machine's own list of locales stays as it is.
compile_german_locale() {
  [[ " $* " == *" german-locale "* ]] && mkdir -p "$tools_dir/locales" || return 0
  localedef -i de_DE -f UTF-8 "$tools_dir/locales/de_DE.UTF-8" 2>/dev/null || rm -rf "$tools_dir/locales"
}

mode=install
case ${1-} in
  -h | --help) echo "$USAGE" && exit ;;
  --env) print_environment && exit ;;
  --list) exec cat "$root/scripts/tools.txt" ;;
  --optional | --check | --has) mode=${1#--} && shift ;;
  '') echo "$USAGE" >&2 && exit 2 ;;
esac
for tool; do
  [[ " ${!debian[*]} " == *" $tool "* && $tool != *' '* ]] && continue
  echo "tools.sh: \"$tool\" is not a tool that I know. See scripts/tools.sh --list." >&2 && exit 2
done

# Fails if nothing is missing any more.
some_missing() { mapfile -t missing < <(missing_of "${missing[@]}") && [[ ${#missing[@]} -gt 0 ]]; }

missing=("$@")
if [[ $mode == install || $mode == optional ]]; then
  ! some_missing || install_with_apt "${missing[@]}"
  ! some_missing || install_with_conda "${missing[@]}"
  ! some_missing || compile_german_locale "${missing[@]}"
fi

some_missing || exit 0
[[ $mode != has ]] || exit 1
[[ $mode != optional ]] || { echo "Not available here, so their tests are skipped: ${missing[*]}" && exit; }
if command -v apt-get >/dev/null && [[ -n $(debian_packages "${missing[@]}") ]]; then
  echo "Missing: ${missing[*]}. Run this, then try again:"
  echo "    sudo apt-get install$(debian_packages "${missing[@]}")"
else
  echo "Missing: ${missing[*]}. Install with the system's package manager, or get micromamba and run:"
  echo "    scripts/tools.sh ${missing[*]}"
fi >&2
exit 1
