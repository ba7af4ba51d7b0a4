#!/usr/bin/env bash
# What "make dist", "make install" and "make uninstall" do.
set -euo pipefail

readonly USAGE="Usage: package.sh dist TARBALL        pack the sources, without anyone's results
       package.sh install PREFIX MATMUL_LAB EMULATOR EXECUTABLE...
       package.sh uninstall PREFIX

The lab goes in PREFIX/lib/matmul-lab, with links to its commands in PREFIX/bin."

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
readonly needed_to_run=(collect_data.sh plot.gp README.md CHANGELOG.md data/{reference,public-cards} docs gnuplot scripts src/report/page)
readonly needed_to_build=(cards Makefile matmul.cu lab.ipynb .gitattributes homework kernels make experiments src tests .ci .clang-format .clang-tidy .gitignore)

fail() { echo "${0##*/}: $*" >&2 && exit 1; }

# stage DESTINATION PART...: copies those parts of the project to $copy, beside DESTINATION, so that
# the finished result can be renamed into place. Adds the revision, which git cannot tell there.
stage() {
  parent=$(dirname -- "$1")
  { mkdir -p -- "$parent" && stage=$(mktemp -d -- "$parent/.matmul-lab.XXXXXX"); } ||
    fail "cannot write in $parent. Name a folder of your own, as in: make install PREFIX=\$HOME/.local"
  trap 'rm -rf -- "$stage"' EXIT
  copy=$stage/matmul-lab
  mkdir -- "$copy"
  (cd -- "$root" && for part in "${@:2}"; do [[ ! -e $part ]] || echo "$part"; done) |
    tar -C "$root" --exclude='*~' --exclude='.*.sw?' --hard-dereference -cf - -T - |
    tar -C "$copy" --no-same-owner -xf - || fail "could not copy the project's files."
  echo "${REVISION:-unknown}" >"$copy/scripts/REVISION"
}

dist() {
  stage "$1" "${needed_to_run[@]}" "${needed_to_build[@]}"
  tar -C "$stage" --owner=0 --group=0 --numeric-owner --mode=a+rX,go-w -czf - matmul-lab >"$stage/tarball"
  mv -f -- "$stage/tarball" "$1"
  echo "Wrote $1"
}

install() {
  local lib=$1/lib/matmul-lab names=("${@:4}")
  stage "$lib" "${needed_to_run[@]}"
  mkdir -p -- "$1/bin" "$copy/build"
  cp -- "$2" "$copy/build/"
  cp -RL -- "$3" "$copy/build/emulator"
  cp -- "${@:4}" "$copy/"
  chmod -R a+rX,go-w "$copy"
  # Renamed, not overwritten, since students may be running the earlier copy.
  [[ ! -e $lib ]] || { uninstall_links "$1" && mv -- "$lib" "$stage/earlier"; }
  mv -- "$copy" "$lib"
  for command in "${names[@]##*/}" scripts/installed/matmul-{collect,plot} scripts/cpu-nvcc; do
    ln -sf -- "../lib/matmul-lab/$command" "$1/bin/"
  done
  echo "Installed ${names[*]##*/} matmul-collect matmul-plot cpu-nvcc in $1/bin"
}

uninstall_links() { find "$1/bin" -maxdepth 1 -lname '../lib/matmul-lab/*' -delete; }

umask 022 # the whole class runs what one person installs

# Some shells leave the ~ in PREFIX=~/lab as it is.
target=${2:-}
[[ $target != \~/* ]] || target=$HOME/${target#\~/}

case ${1:-}:$# in
  -h:* | --help:*) echo "$USAGE" ;;
  dist:2) dist "$target" ;;
  install:[5-9] | install:??) install "$target" "${@:3}" ;;
  uninstall:2)
    [[ -f $target/lib/matmul-lab/collect_data.sh ]] || fail "the lab is not installed in $target."
    uninstall_links "$target" && rm -rf -- "$target/lib/matmul-lab"
    ;;
  *) echo "$USAGE" >&2 && exit 2 ;;
esac
