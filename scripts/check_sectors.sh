#!/usr/bin/env bash
# Holds --explain's sectors for each request against Nsight Compute's count on a real GPU.
set -euo pipefail
export LC_ALL=C
lab=$(dirname -- "${BASH_SOURCE[0]}")/matmul-lab
sizes=${1:-1600:1608} kernels=${2:-global,shared}

die() {
  echo "check_sectors.sh: $2" >&2
  exit "$1"
}

[[ $sizes != --help ]] || exec "$lab" judge-sectors --help
[[ $# -le 2 && $sizes =~ ^[0-9:]+$ ]] || die 2 'give a range such as 1600:1608. See --help.'
ncu=${NCU:-$(PATH=$PATH:/usr/local/cuda/bin command -v ncu)} ||
  die 1 'ncu, part of the CUDA Toolkit, was not found. Give its path: NCU=PATH'
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for block in $("$lab" blocks); do
  program=${MATMUL_BIN:-${lab%/*}/..}/matmul$block
  [[ -x $program ]] || die 1 "$program is missing. Build it with make."
  "$ncu" --csv --log-file "$work/$block" --clock-control none --print-units base \
    --kernel-name regex:^multiply_ \
    --metrics l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum \
    "$program" "$sizes" --kernels "$kernels" --check-only --device 0 >/dev/null ||
    die 1 "profiling matmul$block failed. $(grep -hs '^==ERROR' "$work/$block")"
done
"$lab" judge-sectors "$sizes" "$kernels" "$work"/*
