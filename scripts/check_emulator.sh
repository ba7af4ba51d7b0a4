#!/usr/bin/env bash
# On a GPU: is the emulator's verdict at least as strict as the card's and compute-sanitizer's?
# Each FILE stands in for kernels/yours.cu, at the size that its first line names, or a ragged one.
set -uo pipefail
case ${1-} in -h | --help) echo "Usage: scripts/check_emulator.sh [FILE...]" && exit ;; esac
root=$(dirname -- "$(dirname -- "$(readlink -f -- "$0")")")
(($#)) || set -- "$root"/tests/samples/{kernels,right-kernels}/*.cu
PATH=$PATH:/usr/local/cuda/bin
command -v compute-sanitizer >/dev/null || { echo "compute-sanitizer was not found." >&2 && exit 1; }
work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT && mkdir "$work/base" "$work/rows" || exit
cp -Rp "$root"/{Makefile,matmul.cu,kernels,make,src} "$work/base" && mkdir "$work/base/build" || exit
cp -Rp "$root"/build/{host,gpu}-* "$work/base/build" 2>/dev/null
make -s -C "$work/base" -j"$(nproc)" ARCH=native executables >&2 || exit

row() { printf '| %-26s | %-9s | %-9s | %-7s | %-8s | %-9s | %-9s | %-9s |\n' "$@"; }

judge() {
  local program=matmul16 size=37x45x51 type=float emulator=ok card=ok found=() strict=yes said
  [[ $(head -1 "$1") =~ (matmul[0-9]+)\ ([0-9x]+)\ .*--device ]] && program=${BASH_REMATCH[1]} size=${BASH_REMATCH[2]}
  [[ $(head -1 "$1") =~ --type\ ([a-z]+) ]] && type=${BASH_REMATCH[1]}
  cp -al "$work/base" "$work/$2" && cp --remove-destination "$1" "$work/$2/kernels/yours.cu" || return
  make -s -C "$work/$2" ARCH=native "$program" &>/dev/null || { row "${1##*/}" - 'no build' - - - - - && return; }
  local run=("$work/$2/$program" "$size" --kernels yours --type "$type" --check-only --no-margins)
  said=$("${run[@]}" --device cpu 2>&1) || emulator=fault
  [[ $said != *'was not checked'* && $said != *'emulator lacks'* ]] || emulator=unchecked
  timeout 15 "${run[@]}" --device 0 &>/dev/null
  case $? in 0) ;; 124) card=hangs ;; *) card=fault ;; esac
  for tool in memcheck racecheck initcheck; do
    [[ $card != hangs ]] || { found+=(-) && continue; }
    said=$(timeout 60 compute-sanitizer --tool "$tool" "${run[@]}" --device 0 2>&1)
    case $said in *'SUMMARY: 0 '*) found+=(ok) ;; *SUMMARY*) found+=(fault) ;; *) found+=(failed) ;; esac
  done
  [[ $emulator != ok || "$card ${found[*]}" == 'ok ok ok ok' ]] || strict=NO
  [[ $emulator != unchecked ]] || strict='says so'
  row "${1##*/}" "$size" "$emulator" "$card" "${found[@]}" "$strict"
}

for ((i = 1; i <= $#; i++)); do
  ((i <= $(nproc))) || wait -n
  judge "${!i}" "$i" >"$work/rows/$((1000 + i))" &
done
wait
row Kernel Size Emulator GPU memcheck racecheck initcheck 'As strict'
row --- --- --- --- --- --- --- ---
cat "$work"/rows/*
! grep -q '| NO ' "$work"/rows/*
