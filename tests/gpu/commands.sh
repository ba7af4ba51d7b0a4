#!/usr/bin/env bash
# What the executables and collect_data.sh print and write on a real GPU.
set -uo pipefail
# shellcheck source=tests/gpu/support.bash
source "$(dirname "$0")/support.bash"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect STATUS TEXT COMMAND...
expect() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] || fail "${*:3} gave status $status and: $output"
}

time_line=$("$bin/matmul16" 1000 | grep Global | awk '{print $5}')
[[ $time_line =~ ^0\.[0-9]+$ ]] || fail "a course's script would read the time as: $time_line"

expect 0 "Trip of shared: copy in" "$bin/matmul16" 100x300x200 --pad 7 --type double
expect 1 "float's 24 bits" "$bin/matmul08" 1x1x20000000 --fill ones --kernels global --check-only
expect 0 "limit is 65535" "$bin/matmul08" 600000x1x1
expect 0 "CUDA_LAUNCH_BLOCKING is set" env CUDA_LAUNCH_BLOCKING=1 "$bin/matmul16" 100
expect 1 "is more than the" "$bin/matmul16" --slice 9999
if "$bin/matmul16" --slice 8 --describe >/dev/null; then # older toolkits and cards have no slices
  expect 0 "a slice of 8 of its" "$bin/matmul16" 700 --slice 8 --kernels all
  expect 0 "-slice8,16,float" "$bin/matmul16" 100 --slice 8 --csv
  expect 0 "of the 8." "$bin/matmul16" 100 --slice 8 --explain
fi
expect 1 "there is no GPU 255" "$bin/matmul16" --device 255
expect 1 "CUDA_VISIBLE_DEVICES" env CUDA_VISIBLE_DEVICES= "$bin/matmul16"
expect 0 "cublas is left out" "$bin/matmul16" 300 --kernels all --type int --cold

# The error would grow a thousandfold with TF32, and the products would then fail their check.
for variable in NVIDIA_TF32_OVERRIDE CUBLAS_EMULATE_SINGLE_PRECISION; do
  expect 0 "$variable is ignored" env "$variable=1" "$bin/matmul16" 1024 --kernels cublas,cublaslt --check-only
done

"$bin/matmul16" 2000:4000 --csv --live >"$scratch/busy" &
busy=$!
while [[ ! -s $scratch/busy ]] && kill -0 "$busy"; do sleep 0.1; done
warning=$("$bin/matmul16" 100 2>&1)
kill "$busy"
wait "$busy"
[[ $warning == *"in use by"* ]] || fail "no warning that the GPU is in use: $warning"

expect 0 "Wrote" env MATMUL_BIN="$bin" "$root/collect_data.sh" --range 100:104 --data "$scratch/data"
rows=$(cat "$scratch"/data/{Global,Shared}.* | grep -vc '^#')
[[ $rows == 30 ]] || fail "the sweep wrote $rows rows, not 30"
