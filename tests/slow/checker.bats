#!/usr/bin/env bats
# A student's kernel, from its file to its verdict: the sample kernels with and without nvcc, right
# kernels of many styles, and seeded mutants. tests/unit/checker_test.cpp has the checker's rules.

load ../helpers
load ../cli/build_helpers

SAMPLES=$ROOT/tests/samples/kernels
ON_CPU=(--kernels yours --device cpu)
EXPLAIN=(--kernels yours --explain --sms 132 --capability 9.0)

setup_file() {
  copy_sources "$PROJECT"
  cp -Rp "$ROOT/tests" "$PROJECT/"
  # The checkout's GPU objects too, where it has them.
  cp -Rp "$ROOT"/build/gpu-* "$PROJECT/build/" 2>/dev/null || true
}

setup() { cd "$PROJECT" || return; }

# One generation is enough here, and the other objects stay as they are.
with_nvcc() { make "$JOBS" 'GENCODE_EACH=-gencode arch=compute_90,code=sm_90' "$@"; }
without_nvcc() { make "$JOBS" NVCC= "$@"; }

has_line() { assert_matches "^kernels/yours\\.cu:$1: .*$2"; }

# sample NAME PROGRAM STATUS ARGUMENT...: gives the same output from both builds, left in $output.
sample() {
  cp "$SAMPLES/$1.cu" kernels/yours.cu
  [[ -z ${EDIT-} ]] || sed -i "$EDIT" kernels/yours.cu
  run -0 without_nvcc "$2"
  refute_contains warning
  run "-$3" "./$2" "${@:4}"
  command -v nvcc >/dev/null || return 0
  local alone=$output
  run -0 with_nvcc "$2"
  run "-$3" "./$2" "${@:4}"
  [[ $* == *--explain* ]] || assert_equal "$(steady "$output")" "$(steady "$alone")"
}

# Where an endless loop is stopped depends on the clock.
steady() { grep -v 'does not finish' <<<"$1"; }

checked() { sample "$1" "$2" "$3" "$4" "${ON_CPU[@]}" --check-only "${@:5}"; }
surveyed() { sample "$1" matmul16 "$2" --check-kernel; }

@test "races are named with both lines and the cure" {
  checked no_second_barrier matmul16 1 100
  has_line '(14|15|17)' 'which thread .* at line (14|15|17)\.'
  assert_contains "race in shared memory: there is no __syncthreads()"
  checked lost_update matmul16 1 100
  has_line 15 'total\[0\]'
  assert_contains "use atomicAdd"
  checked warp_synchronous matmul16 1 100
  has_line 12 'at line 14'
  assert_contains "no __syncwarp()"
}

@test "accesses outside an array are named, whether or not their values are used" {
  checked column_major matmul16 1 64x128x32
  has_line 13 'writes outside C'
  checked oob_read_discarded matmul16 1 100
  has_line 14 'reads outside A'
  has_line 15 'reads outside B'
  checked shared_too_small matmul32 1 100
  has_line '1[45]' '16 x 16 shared array'
}

@test "a misaligned load, a read of unwritten C and a shuffle from a lane that has left are named" {
  checked float4_global_misaligned matmul16 1 101
  has_line 15 'misaligned 16-byte load of A'
  checked beta_zero_reads_c matmul16 1 100
  has_line 14 'reads C\[0\]\[0\] before it is written'
  checked shuffle_exited_lanes matmul16 1 20
  has_line 12 'lane 20, which has returned'
}

@test "a launch that a card would refuse is refused" {
  checked launch_bounds_exceeded matmul32 1 100
  has_line 6 '1024 threads exceed __launch_bounds__\(256\)'
  checked shared_64k matmul16 1 100
  assert_contains "64 KB of static shared memory"
}

@test "too many registers cannot launch, and without nvcc are not vouched for" {
  cp "$SAMPLES/too_many_registers.cu" kernels/yours.cu
  without_nvcc matmul32
  run -1 ./matmul32 100 "${ON_CPU[@]}"
  assert_contains "Only nvcc can tell"
  skip_without nvcc
  with_nvcc matmul32
  run -1 ./matmul32 100 "${ON_CPU[@]}"
  assert_matches '[0-9]+ registers x 1024 threads cannot launch'
  run -1 ./matmul32 1600 "${EXPLAIN[@]}"
  assert_matches 'registers x 1024 threads cannot launch'
}

@test "a thread that never finishes is stopped, under --explain too" {
  checked hang matmul16 1 100
  has_line '1[3-8]' 'does not finish'
  run -1 bash -c 'ulimit -t 20 && "$@"' - ./matmul16 1600 "${EXPLAIN[@]}"
  assert_contains "does not finish"
}

@test "a wrong product from legal accesses is told what is wrong with its sums" {
  checked double_buffer_tail matmul16 1 112
  assert_matches 'the last tile of k .* is wrong'
  has_line 22 'never reads it'
  checked tiles_by_griddim matmul16 1 32x32x100
  assert_contains "Each sum stops after 32 of its 100 terms"
  checked float_accumulator matmul16 1 100 --type double
  assert_contains "only float's precision"
  run -1 ./matmul16 100 "${ON_CPU[@]}" --type int
  assert_contains "only float's precision"
}

@test "a sum that is never cleared is not right by luck" {
  sed 's/T sum = 0;/T sum;/' "$ROOT/kernels/yours.cu" >kernels/yours.cu
  without_nvcc QUIET_KERNELS=-w matmul16
  run -1 ./matmul16 12 "${ON_CPU[@]}"
  has_line "$(grep -n 'T sum;' kernels/yours.cu | cut -d: -f1)" 'never clears sum'
}

@test "a kernel may use printf and uint32_t without including their headers" {
  skip_without nvcc
  sed 's/T sum = 0;/& if (m < 0) printf("%u", uint32_t{1});/' "$ROOT/kernels/yours.cu" >kernels/yours.cu
  grep -q printf kernels/yours.cu
  with_nvcc matmul16
  run -0 ./matmul16 12 "${ON_CPU[@]}"
}

@test "make check-kernel says which kinds of shape pass" {
  surveyed grid_axes_swapped 1
  assert_matches 'whole tiles, square +ok'
  assert_matches 'whole tiles, not square +WRONG'
  assert_contains "x_along_rows = true"
  surveyed wrong_stride 1
  has_line 12 'outside B'
  run -0 ./matmul16 100 "${ON_CPU[@]}"
  run -2 without_nvcc check-kernel
  has_line 12 'outside B'
  cp "$ROOT/kernels/yours.cu" kernels/yours.cu
  run -0 without_nvcc check-kernel
  assert_contains "yours is right at every shape tried."
}

@test "cooperative groups, pipelines and dynamic shared memory build and pass" {
  surveyed coop_groups 0
  surveyed cuda_pipeline 0
  checked extern_shared matmul16 1 100
  assert_contains "shared_bytes in the Tiling"
  EDIT='s/  return tiling;/  tiling.shared_bytes = 2 * block * block * sizeof(double);\n&/' \
    surveyed extern_shared 0
}

@test "a kernel's macros may have any names" {
  EDIT='1i #define SIDE 16\n  #  define TYPE float\n#define code 0\n#define reason(x) x' surveyed coop_groups 0
}

@test "a missing wait for a pipeline is caught" {
  sed '/consumer_wait/d' "$SAMPLES/cuda_pipeline.cu" >kernels/yours.cu
  without_nvcc matmul16
  run -1 ./matmul16 100 "${ON_CPU[@]}"
  assert_matches 'before the asynchronous copy that .* at line 17'
}

@test "what the emulator lacks or skips is said in a line, and stops no build" {
  checked wmma matmul16 1 100
  assert_matches 'kernels/yours.cu:[0-9]+: the emulator lacks wmma'
  checked cp_async_no_wait matmul16 1 100
  assert_contains "the emulator lacks inline PTX"
}

@test "the branch that a card takes is the one checked" {
  sed 's/^  c\[row/#ifdef __CUDA_ARCH__\n  sum += 1;\n#endif\n&/' "$ROOT/kernels/yours.cu" >kernels/yours.cu
  without_nvcc matmul16
  run -1 ./matmul16 20 "${ON_CPU[@]}"
  assert_contains "yours is wrong"
  sed -i 's/^#ifdef __CUDA_ARCH__/#if __CUDA_ARCH__ < 700/' kernels/yours.cu
  without_nvcc matmul16
  run -0 ./matmul16 20 "${ON_CPU[@]}"
  has_line '[0-9]+' 'capability 9.0 is checked, and the other is not'
}

@test "a kernel runs for the types that it can, and says why not the others" {
  surveyed float_only 0
  assert_matches 'double is left out: .*yours.cu:10'
  assert_matches 'int is left out'
  checked shared_32k_float_only matmul16 0 100
  run -1 ./matmul16 100 "${ON_CPU[@]}" --type double
  assert_matches 'yours is left out: .*64 KB of static shared memory'
}

@test "a file in the wrong form gets one line, and stops only what uses it" {
  cp "$SAMPLES/own_launcher.cu" kernels/yours.cu
  for build in without_nvcc $(command -v nvcc >/dev/null && echo with_nvcc); do
    run -0 "$build" matmul16
    has_line 14 'drop the launcher.*multiply_yours and tiling_yours'
    assert_equal "$(grep -cEv '^(  compile |  link |make|So yours is left out)' <<<"$output")" 1
    run -0 ./matmul16 20 --device cpu
    run -1 ./matmul16 20 "${ON_CPU[@]}"
    assert_contains "drop the launcher"
    run -1 ./matmul16 --check-kernel
  done
}

@test "a call that nvcc refuses is refused without nvcc too, at its line" {
  refused() {
    sed "$1" "$ROOT/kernels/yours.cu" >kernels/yours.cu
    run -0 without_nvcc matmul16
    has_line "[0-9:]+" "$2"
    run -1 ./matmul16 --check-kernel
    command -v nvcc >/dev/null || return 0
    run -0 with_nvcc matmul16
    assert_contains "So yours is left out"
  }
  refused 's/^__global__ //' 'multiply_yours is launched, so it needs __global__'
  refused 's/^template/int at(int i) { return i; }\n&/; s/c\[row/c[at(row)/' 'at .* needs __device__'
  refused 's/^template/#include <algorithm>\n&/; s/i < k/i < std::min(k, lda)/' 'drop the std::'
  refused 's/^template/int start;\n&/; s/T sum = 0/T sum = start/' "start is a variable of the host's"
  refused 's/= sum;/= __shfl_down(sum, 0);/' 'Write __shfl_down_sync'
}

@test "--explain describes the shape that was asked" {
  sample explain_whole_tiles matmul16 0 1600 "${EXPLAIN[@]}"
  refute_contains "outside"
  sample bank_conflict matmul32 0 1600 "${EXPLAIN[@]}"
  assert_matches '32-way'
  assert_contains "kernels/yours.cu:17: loads of right"
  sample ignores_strides matmul16 0 1601 "${EXPLAIN[@]}" --csv
  local counts=${output##*$'\n'yours,}
  cp "$ROOT/kernels/yours.cu" kernels/yours.cu
  if command -v nvcc >/dev/null; then with_nvcc matmul16; else without_nvcc matmul16; fi
  run -0 ./matmul16 1601 "${EXPLAIN[@]}" --csv
  assert_equal "$(cut -d, -f30-50 <<<"$counts")" "$(cut -d, -f30-50 <<<"${output##*$'\n'yours,}")"
}

@test "a kernel that old cards lack is built for the others" {
  [[ -n ${CUDA12_NVCC-} ]] || skip "CUDA 12.0 is not installed"
  cp "$SAMPLES/wmma.cu" kernels/yours.cu
  # shellcheck disable=SC2016  # for make to expand
  run -0 make NVCC="$CUDA12_NVCC" ARCH="50 70 90" --eval '.SECONDEXPANSION:' --eval 'it: $$(OBJ)/gpu/yours.o' it
  assert_contains "built only from ARCH=70 on"
}

@test "right kernels of many styles get no complaint" {
  for kernel in "$ROOT"/tests/samples/right-kernels/*.cu; do
    cp "$kernel" kernels/yours.cu
    without_nvcc matmul16
    run -0 ./matmul16 --check-kernel
    assert_contains "yours is right at every shape tried."
  done
}

@test "every rung gets no complaint" {
  run -0 "$ROOT/matmul16" --check-kernel --kernels all
  assert_contains "registers is right at every shape tried."
  run -0 without_nvcc check-tuned
}

@test "every seeded mutant that is a fault is caught, nine in ten with a line" {
  run -0 without_nvcc mutants
  echo "# ${lines[-1]}" >&3
}
