#!/usr/bin/env bats
# --explain against what a GPU measured, and against the machine code that nvcc makes.

load ../helpers
load ../cli/build_helpers

# The last row of a set, with each figure in tenths of a percent and without its sign.
read_accuracy() {
  run -0 make -s -C "$ROOT" -j2 AS_BEFORE=1 profile-accuracy SETS="$1"
  read -r _ _ passes passes_without_nvcc sectors median_with_nvcc worst_with_nvcc median worst faster _ advised \
    < <(grep "^all $1" <<<"$output" | tr -d '%+.-')
}

# nvcc 13.0 joins fewer of this kernel's loads than its source allows.
build_irregular_kernel() {
  skip_without nvcc
  [[ ! -d $PROJECT ]] || { cd "$PROJECT" && return; }
  copy_sources "$PROJECT"
  cd "$PROJECT" || return
  { printf '#define %s\n' 'ROWS 8' 'COLS 4' && cat "$ROOT/tests/profile/kernels/strided_fill.cu"; } >kernels/yours.cu
  make -s "$JOBS" BLOCKS=16 ARCH="75 80 90" matmul16
}

@test "on the unseen kernels, counts, times and advice are as near the GPU's as they must be" {
  read_accuracy unseen
  ((10#$passes <= 100 && 10#$passes_without_nvcc <= 100 && 10#$sectors <= 20))
  ((10#$median <= 40 && 10#$worst <= 350 && 10#$median_with_nvcc <= 51 && 10#$worst_with_nvcc <= 350))
  ((advised > 0 && 5 * faster >= 4 * advised))
}

@test "with the machine code, every kernel of the design set has the profiler's counts and near its time" {
  read_accuracy design
  ((10#$median_with_nvcc <= 47 && 10#$worst_with_nvcc <= 350))
  ((10#$passes <= 100 && 10#$sectors <= 20))
}

@test "the build counts the same loads of shared memory as cuobjdump shows" {
  skip_without cuobjdump
  build_irregular_kernel
  local name capability ours code compared=0
  while IFS="'" read -r _ name _ capability ours; do
    code=$(cuobjdump -sass -arch "$capability" -fun "$name" build/gpu-*/gpu/yours.o 2>/dev/null)
    loads() { grep -cE " LDS(\.U)?$1 " <<<"$code" || true; }
    [[ $ours == ": $(loads '') narrow, $(loads '\.64') pairs, $(loads '\.128') quads" ]]
    ((++compared))
  done < <(grep -h 'Shared loads' build/gpu-*/gpu/yours.ptxas)
  ((compared == 9))
}

@test "a build with nvcc counts a kernel's passes by its machine code" {
  build_irregular_kernel
  nvcc --version | grep -q 'release 13\.0' || skip "the profiler's count is of CUDA 13.0's code"
  local measured column counted
  measured=$(grep '^strided_fill.16.ROWS-8.COLS-4,1024,' "$ROOT/tests/profile/counts.csv" | cut -d, -f3)
  run -0 ./matmul16 1024 --explain --kernels yours --sms 132 --capability 9.0 --csv
  column=$(tr , '\n' <<<"${lines[0]}" | grep -nx shared_passes | cut -d: -f1)
  counted=$(cut -d, -f"$column" <<<"${lines[1]}")
  ((10 * counted >= 9 * measured && 10 * counted <= 11 * measured))
}
