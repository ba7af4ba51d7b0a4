#!/usr/bin/env bash
# compute-sanitizer finds no bad access and no race in any of the project's kernels.
set -uo pipefail
# shellcheck source=tests/gpu/support.bash
source "$(dirname "$0")/support.bash"

if ! sanitizer=$(PATH=$PATH:/usr/local/cuda/bin command -v compute-sanitizer); then
  echo "skipped: compute-sanitizer was not found"
  exit 77
fi

# sanitize TOOL EXECUTABLE KERNELS ARGUMENT...
sanitize() {
  "$sanitizer" --tool "$1" --error-exitcode 9 \
    "$2" --kernels "$3" --check-only --no-margins "${@:4}" || fail "$* is not clean"
}

# kernels PATTERN: those of the kernel table whose NAME:block or NAME:auto matches, but for cuBLAS.
kernels() {
  "$program" --describe --kernels all | sed -n 's/^kernels: //p' | tr ' ' '\n' |
    grep -- "$1" | cut -d: -f1 | grep -v ^cublas | paste -sd,
}

program=$bin/matmul16
for type in float double int; do
  sanitize memcheck "$program" "$(kernels :)" --type "$type" 1 33 101x259x77 333x259x517
  sanitize racecheck "$program" "$(kernels :)" --type "$type" 33 257x259x261 201x1x777 1x201x777
done
for executable in "$bin"/matmul[0-9][0-9]; do
  [[ $executable != "$program" ]] || continue
  sanitize memcheck "$executable" "$(kernels :block)" 1 7 33 101x259x77
  sanitize racecheck "$executable" "$(kernels :block)" 7 33 101x59x77
done
# More tiles than the card holds at once, and a product that the guard hands to tuned.
sanitize memcheck "$program" tuned,tensor 2311x2305x301 --pad 3
sanitize memcheck "$program" tensor 1333x1259x517 --fill nonfinite
# Shapes that reach the vectors' tiles, the short and the deep ones, and the tensor cores.
for type in float double int; do
  sanitize memcheck "$program" tuned,tensor --type "$type" 2001x1x777 1x2001x777 2001x3x777 \
    3x9001x777 7x9001x777 301x1x5001 1x4096x1501 1x5001x3001 1x7x5001 37x41x5001 1301x1299x5 701 1601
  sanitize racecheck "$program" tensor --type "$type" 1301x1599x97
done
# Double through the copy engine: whole tiles, Stream-K, and parts for a second kernel.
sanitize memcheck "$program" tensor --type double 386 1090 130x170x9002 2050x2050x70 14x5000x900
sanitize racecheck "$program" tensor --type double 386 834x834x200 130x170x4002
# Double with no ring: a k of 1, and tiles that load directly.
direct=(301x299x1 13x7x9001 101x2001x9 5x3001x130 2001x9x45 1x1x9001)
sanitize memcheck "$program" tensor --type double "${direct[@]}" 3001x2999x1
sanitize racecheck "$program" tensor --type double "${direct[@]}"
sanitize racecheck "$program" tuned 301x1x5001 1x4096x1501 1x5001x3001
