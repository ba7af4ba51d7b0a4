#!/usr/bin/env bats
# make check-homework. tests/slow/homework_class.bats tries many more solutions.

load ../helpers

@test "with no nvcc, a grid that is rounded down is right at 64, and found at 65 with its line" {
  solution=tests/samples/homework/class/grid_rounded_down.cu
  run -2 make -s -C "$ROOT" check-homework NVCC= GRADE_SIZES=64 TIMED_SIZE=65 SOLUTION="$solution"
  assert_matches '^n = 64 +Correct$'
  assert_contains "The launch at $solution:5 has 2 x 2 blocks"
  assert_contains "Verdict: wrong"
}
