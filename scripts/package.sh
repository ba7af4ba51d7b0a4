#!/usr/bin/env bash
# What "make dist", "make install" and "make uninstall" do.
set -euo pipefail

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
readonly executables=(matmul08 matmul16 matmul32)
readonly wrappers=(matmul-collect matmul-plot)
readonly needed_to_run=(collect_data.sh plot.gp README.md data/reference docs scripts)
readonly needed_to_build=(Makefile matmul.cu homework kernels make experiments src tests .ci .clang-format .clang-tidy .gitignore)

usage() {
  cat <<'END'
Usage: package.sh dist TARBALL        pack the sources, without anyone's results
       package.sh install PREFIX BIN  install the executables in BIN, and the scripts
       package.sh uninstall PREFIX

The lab goes in PREFIX/lib/matmul-lab, with links to its commands in PREFIX/bin.
Exit status: 0 success, 1 failure, 2 bad usage.
END
}

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Makes a folder beside DESTINATION, from which a finished result can be renamed into place.
make_stage() {
  local parent
  parent=$(dirname -- "$1")
  { mkdir -p -- "$parent" && stage=$(mktemp -d -- "$parent/.matmul-lab.XXXXXX"); } ||
    fail "cannot write in $parent. Name a folder of your own, as in: make install PREFIX=\$HOME/.local"
  trap 'rm -rf -- "$stage"' EXIT
  copy=$stage/matmul-lab
  mkdir -- "$copy"
}

# Copies parts of the project to $copy, with the revision, which git cannot tell there.
copy_sources() {
  tar -C "$root" --exclude='*~' --exclude='.*.sw?' -cf - "$@" | tar -C "$copy" --no-same-owner -xf - ||
    fail "could not copy the project's files."
  printf '%s\n' "${REVISION:-unknown}" >"$copy/scripts/REVISION"
}

dist() {
  make_stage "$1"
  copy_sources "${needed_to_run[@]}" "${needed_to_build[@]}"
  chmod -R a+rX,go-w "$copy"
  tar -C "$stage" --owner=0 --group=0 --numeric-owner -czf - matmul-lab >"$stage/tarball"
  mv -f -- "$stage/tarball" "$1"
  echo "Wrote $1"
}

install() {
  local lib=$1/lib/matmul-lab name
  make_stage "$lib"
  mkdir -p -- "$1/bin"
  copy_sources "${needed_to_run[@]}"
  cp -- "${executables[@]/#/"$2"/}" "$copy"
  chmod -R a+rX,go-w "$copy"
  # Renamed, not overwritten, since students may be running the earlier copy.
  [[ ! -e $lib ]] || mv -- "$lib" "$stage/earlier"
  mv -- "$copy" "$lib"
  for name in "${executables[@]}"; do
    ln -sf -- "../lib/matmul-lab/$name" "$1/bin/$name"
  done
  for name in "${wrappers[@]}"; do
    ln -sf -- "../lib/matmul-lab/scripts/installed/$name" "$1/bin/$name"
  done
  echo "Installed ${executables[*]} ${wrappers[*]} in $1/bin"
}

uninstall() {
  local name
  [[ -f $1/lib/matmul-lab/collect_data.sh ]] || fail "the lab is not installed in $1."
  for name in "${executables[@]}" "${wrappers[@]}"; do rm -f -- "$1/bin/$name"; done
  rm -rf -- "$1/lib/matmul-lab"
}

umask 022 # the whole class runs what one person installs

# Some shells leave the ~ in PREFIX=~/lab as it is.
target=${2:-}
[[ $target != \~/* ]] || target=$HOME/${target#\~/}

case ${1:-}:$# in
  -h:* | --help:*) usage ;;
  dist:2) dist "$target" ;;
  install:3) install "$target" "$3" ;;
  uninstall:2) uninstall "$target" ;;
  *)
    usage >&2
    exit 2
    ;;
esac
