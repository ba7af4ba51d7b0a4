#!/usr/bin/env bash
# Usage: measure.sh PROGRAM FOLDER
# Writes the study's times.csv and counts.csv. `make profile-measure` builds PROGRAM and runs this.
set -euo pipefail
program=$1
folder=$2
ncu=${NCU:-$(PATH=$PATH:/usr/local/cuda/bin command -v ncu)} ||
  { echo 'ncu, part of the CUDA Toolkit, was not found. Give its path: NCU=PATH' >&2 && exit 1; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$program" 1000 1024 1537 2048 2500 2999 >"$work/times.csv"

# The profiler prints a line for each launch and metric, with the metrics in order of their names.
cat "$folder"/*.txt | "$ncu" --csv --log-file "$work/profile" --clock-control none --cache-control none --print-units base \
  --kernel-name regex:multiply_yours \
  --metrics l1tex__data_pipe_lsu_wavefronts_mem_shared.sum,l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum \
  "$program" --once 1024 1001 | cut -d, -f1,2 >"$work/launches"
{
  echo shared_passes,sectors
  sed -n '/l1tex__/s/.*"\([0-9,]*\)"$/\1/p' "$work/profile" | tr -d , | paste -d, - -
} | paste -d, "$work/launches" - >"$work/counts.csv"

cp "$work/times.csv" "$work/counts.csv" "$folder"
