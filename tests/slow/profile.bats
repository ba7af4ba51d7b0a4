#!/usr/bin/env bats
# The profile of whole programs and of the homework, as a student asks for it.

load ../helpers

setup() { cd "$BATS_TEST_TMPDIR" || return; }

in_project() { make -s -C "$ROOT" -j2 AS_BEFORE=1 "$@"; }

@test "whole programs and solutions have Nsight Compute's counts, and solutions its times" {
  skip_without nvcc
  run -0 in_project profile-programs
  read -r _ _ _ _ _ passes _ _ sectors _ median worst < <(tr -d '%+.,-' <<<"${lines[-1]}")
  ((10#$passes <= 100 && 10#$sectors <= 20 && 10#$median <= 100 && 10#$worst <= 300))
  (($(grep -c '% *$' <<<"$output") == 6)) # the five solutions have a time, and so has the last line
}

@test "a profile names the program's own arrays and lines, and ends with advice" {
  run -0 in_project emulate NVCC= PROFILE=1 CARD=t4 FILE="$ROOT/tests/samples/programs/slow_needless_padding.cu"
  assert_matches 'slow_needless_padding.cu:14: loads of da '
  [[ $(xargs -d '\n' <<<"$output" | tr -s ' ') == *PASSED*Occupancy*'for the T4'*'1. Take the padding out of left'* ]]
}

@test "a profile changes neither what a program computes nor what its kernels print" {
  cat >mine.cu <<'CUDA'
#include <cstdio>
__global__ void count(int* total, int* marks) {
  atomicAdd(total, ++marks[blockIdx.x * blockDim.x + threadIdx.x]);
  if (blockIdx.x + threadIdx.x == 0) printf("once\n");
}
int main() {
  int *total, *marks, sum;
  cudaMalloc(&total, 4), cudaMalloc(&marks, 4 * 9000 * 16);
  cudaMemset(total, 0, 4), cudaMemset(marks, 0, 4 * 9000 * 16);
  count<<<9000, 16>>>(total, marks);
  cudaMemcpy(&sum, total, 4, cudaMemcpyDeviceToHost);
  printf("%d\n", sum);
}
CUDA
  NVCC='' "$ROOT/scripts/cpu-nvcc" --profile mine.cu
  run -0 --separate-stderr ./a.out
  assert_equal "$output" $'once\n144000'
  # shellcheck disable=SC2154 # run sets it
  [[ $stderr == *'Time       unknown'*'Use a larger block'* ]]
  run -2 env CPU_NVCC_CARD=nothing ./a.out
  assert_contains '"nothing" is not known'
}

@test "a launch of one thread is not told to use a larger block" {
  run -0 in_project emulate NVCC= PROFILE=1 FILE="$ROOT/tests/samples/programs/includes_more_than_it_uses.cu"
  assert_contains 'None of the changes'
}

@test "a program with a fault gets the fault, and no profile" {
  run -2 in_project emulate NVCC= PROFILE=1 FILE="$ROOT/tests/samples/programs/missing_second_barrier.cu"
  assert_contains race
  refute_contains Advice
}

@test "the homework's profile is of the graded size, and says that it has checked nothing" {
  run -0 in_project profile-homework NVCC= SOLUTION=homework/steps/naive.cu
  assert_contains 'make check-homework'
  assert_matches '^Kernel .*256 x 256 blocks'
  assert_matches '^  Time +[0-9.]+ ms'
  assert_contains 'stores to d_C'
  assert_contains '1. Keep the sum in a local variable'
}
