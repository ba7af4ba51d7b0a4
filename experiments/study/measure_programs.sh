#!/usr/bin/env bash
# Usage: measure_programs.sh FILE.cu...
# Prints Nsight Compute's counts and time for each program's first launches, as CSV. A file in a
# folder named solutions is a homework solution, and runs at 4096.
set -euo pipefail
PATH=$PATH:/usr/local/cuda/bin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for source; do
  driver=()
  [[ $source != */solutions/* ]] || driver=(-Ihomework -I. homework/driver/one_run.cpp)
  nvcc -O2 -arch=native --extended-lambda "${driver[@]}" "$source" -o "$work/${source##*/}.out" &
done
wait

# The profiler prints a line for each launch and metric, with the metrics in order of their names.
echo program,kernel,nanoseconds,shared_passes,sectors,blocks
for source; do
  size=$([[ $source != */solutions/* ]] || echo 4096)
  ncu --csv --log-file "$work/profile" --clock-control none --cache-control none --print-units base \
    --print-kernel-base function --launch-count 8 --metrics \
    gpu__time_duration.sum,l1tex__data_pipe_lsu_wavefronts_mem_shared.sum,l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum,launch__grid_size \
    "$work/${source##*/}.out" ${size:+"$size"} >/dev/null || echo "$source failed." >&2
  paste -d, <(grep launch__grid_size "$work/profile" | cut -d'"' -f10 | sed "s|^|$source,|") \
    <(sed -En '/"(gpu|l1tex|launch)__/s/.*"([0-9,]*)"$/\1/p' "$work/profile" | tr -d , | paste -d, - - - -)
done
