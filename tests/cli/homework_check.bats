#!/usr/bin/env bats
# make check-homework and make gradebook. tests/slow/homework_class.bats tries many more solutions.

load ../helpers

@test "with no nvcc, a grid that is rounded down is right at 64, and found at 65 with its line" {
  solution=tests/samples/homework/class/grid_rounded_down.cu
  run -2 make -s -C "$ROOT" check-homework NVCC= GRADE_SIZES=64 TIMED_SIZE=65 SOLUTION="$solution"
  assert_matches '^n = 64 +Correct$'
  assert_contains "$solution:5: plain is launched here, with 2 x 2 blocks"
  assert_contains "Verdict: wrong"
}

# Usage: submit STUDENT STATEMENTS [DECLARATIONS]. The statements are line 5, after the copies in.
submit() {
  mkdir -p "$BATS_TEST_TMPDIR/class/$1"
  cp "$ROOT/tests/samples/homework/class/common.cuh" "$BATS_TEST_TMPDIR/class/$1/"
  printf '%s\n' '#include "common.cuh"' "${3-}" \
    'void matmul_optimized(const int* A, const int* B, int* C, const int* d_A, const int* d_B, int* d_C, int n) {' \
    'copy_in(A, B, d_A, d_B, n);' "$2" '}' >"$BATS_TEST_TMPDIR/class/$1/matmul_kernel.cu"
}

# Unconfined, so that these run on any kernel.
# shellcheck disable=SC2120  # `run` passes the arguments
gradebook_rows() {
  make -s -C "$ROOT" gradebook NVCC= GRADE_SIZES=64 TIMED_SIZE=65 UNCONFINED=1 "$@" SUBMISSIONS="$BATS_TEST_TMPDIR/class" \
    RESULTS="$BATS_TEST_TMPDIR/result" && cat "$BATS_TEST_TMPDIR/result/gradebook.csv"
}

LAUNCH='plain<<<grid_of(n, 16), dim3(16, 16)>>>'

@test "a kernel may be passed an object that owns its array, or a constant with no address" {
  submit ann "Owner c(n); $LAUNCH(d_A, d_B, c, n);
    plain<<<1, 1>>>(d_A, d_B, d_C, Owner::NONE); copy_out(C, c, n);" \
    'struct Owner { static const int NONE = 0; int* array; operator int*() { return array; }
      Owner(int n) { cudaMalloc(&array, 4 * n * n); } ~Owner() { cudaFree(array); } };'
  run -0 gradebook_rows
  assert_matches '^ann,correct,'
}

@test "a stray &, the host's use of blockDim and a matrix on the stack are named" {
  ulimit -S -s 2048
  submit ann 'cudaMemcpy(&C, d_C, 4 * n * n, cudaMemcpyDeviceToHost);'
  submit bo "n /= blockDim.x; $LAUNCH(d_A, d_B, d_C, n); copy_out(C, d_C, n);"
  submit cy "int c[n * n]; $LAUNCH(d_A, d_B, d_C, n); copy_out(c, d_C, n); memcpy(C, c, sizeof c);"
  run -0 gradebook_rows TIMED_SIZE=1024
  assert_matches '^ann,wrong,.*matmul_kernel.cu:5: .*stray &'
  assert_matches '^bo,does-not-compile,.*matmul_kernel.cu:5: .*blockDim'
  assert_matches "^cy,crashed,.*At n = 1024, .*the host's stack is full"
}

@test "a student with quotes in the name is told the file's own lines, and may submit again" {
  submit 'Robert "Bob" Li' "cudaFree(C); $LAUNCH(d_A, B, d_C, n);"
  run -0 gradebook_rows
  assert_matches ',wrong,.* common.cuh:23: .* matmul_kernel.cu:5: '
  submit 'Robert "Bob" Li' "$LAUNCH(d_A, d_B, d_C, n); copy_out(C, d_C, n);"
  run -0 gradebook_rows
  assert_matches '^"Robert ""Bob"" Li",correct,'
}
