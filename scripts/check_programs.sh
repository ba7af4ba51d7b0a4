#!/usr/bin/env bash
# On a GPU: does each whole program get, on the emulator, the card's outcome or a stricter one?
# A PROGRAM is a .cu file or a folder of sources, which exits 0 only if its result is right.
set -uo pipefail
shopt -s nullglob
case ${1-} in -h | --help) echo "Usage: scripts/check_programs.sh [PROGRAM...]" && exit ;; esac
root=$(dirname -- "$(dirname -- "$(readlink -f -- "$0")")")
(($#)) || set -- "$root"/tests/samples/programs/{*.cu,*/}
PATH=$PATH:/usr/local/cuda/bin
nvidia-smi -L >/dev/null || { echo "There is no GPU to compare with." >&2 && exit 1; }
"$root/scripts/cpu-nvcc" --version >/dev/null || exit
work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT || exit

row() { printf '| %-36s | %-9s | %-11s | %-8s | %s |\n' "$@"; }

# outcome COMPILER PROGRAM RESULT: the words on the way go to RESULT.log.
outcome() {
  local sources=("$2") options=()
  [[ ! -d $2 ]] || sources=("$2"/*.{cu,cpp,c})
  read -ra options < <(sed -n 's/^options //p' "${2%.cu}.expected" 2>/dev/null)
  "$1" -arch=native --extended-lambda "${options[@]}" "${sources[@]}" -o "$3" &>"$3.log"
  case $? in 0) ;; 3) echo 'not checked' && return ;; *) echo 'no build' && return ;; esac
  timeout 60 "$3" >/dev/null 2>>"$3.log"
  case $?:$1 in 0:*) echo passes ;; 3:*cpu-nvcc) echo 'not checked' ;; 124:*) echo hangs ;; *) echo fails ;; esac
}

judge() {
  local card emulator agreement reason
  card=$(outcome nvcc "$1" "$work/card$2")
  emulator=$(outcome "$root/scripts/cpu-nvcc" "$1" "$work/cpu$2")
  reason=$(sed -En 's/^[^ ]*:[0-9]+: (.{1,110}).*/\1/p' "$work/cpu$2.log" | head -n 1)
  case $card:$emulator in
    "$emulator:$card" | hangs:fails) agreement=same ;;
    *:'not checked') agreement='says so' ;;
    passes:*) agreement=stricter ;;
    'no build:passes') [[ $reason == *'CUDA 13'* ]] && agreement='says so' || agreement=NO ;;
    *:passes) agreement=NO ;;
    *) agreement=same ;;
  esac
  row "${1##*/}" "$card" "$emulator" "$agreement" "$reason"
}

for ((i = 1; i <= $#; i++)); do
  ((i <= $(nproc))) || wait -n
  program=${!i}
  judge "${program%/}" "$i" >"$work/row$((1000 + i))" &
done
wait
row Program GPU Emulator Outcome "The emulator's first words"
row --- --- --- --- ---
cat "$work"/row*
! grep -q '| NO ' "$work"/row*
