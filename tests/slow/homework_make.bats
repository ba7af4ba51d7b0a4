#!/usr/bin/env bats
# make homework, make 64, make grade and make homework-times.

load ../helpers
load homework_helpers

setup_file() { homework_make -j2 homework; }

setup() { samples=("$ROOT"/tests/samples/homework/{input,output}_5.dat); }

@test "a threshold or a size that cannot be is refused by name" {
  run -2 homework_make grade T_FULL=0,2
  assert_contains '"0,2"'
  run -2 homework_make grade T_FULL=0.3
  assert_contains "(0.3) must be less"
  run -2 homework_make grade GRADE_SIZES=23171
  assert_contains '"23171"'
}

@test "no variable's value is run as a command" {
  cd "$BATS_TEST_TMPDIR"
  export RAN=$PWD/ran
  # shellcheck disable=SC2016
  attack='x $(shell touch $$RAN) $(touch $RAN) `touch $RAN`;'"'"
  for variable in SOLUTION SOLUTIONS T_FULL T_ZERO T_BONUS TIMED_SIZE TIME_LIMIT GRADE_SIZES THRESHOLDS \
    SUBMISSIONS REMOTE_NVCC HOST SEED; do
    run -2 homework_make -k grade homework-times gradebook remote "$variable=$attack"
  done
  mkdir "$attack"
  cp "$ROOT/$MOCK_SOLUTION" "$attack/a=b:c%.cpp"
  run -0 homework_make 8 SOLUTION="$PWD/$attack/a=b:c%.cpp" HOMEWORK_DATA="$PWD/$attack/my data"
  assert_equal "$(head -n 1 "$attack/my data/input_8.dat")" 8
  [[ ! -e ran ]]
}

@test "make 64 makes its own files and runs the solution on them" {
  run -0 homework_make 64
  assert_equal "${lines[-1]}" Correct
  assert_equal "$(head -n 1 "$HOMEWORK_BUILD/homework-data/input_64.dat")" 64
}

@test "build/homework follows SOLUTION, even to an older file in a folder with spaces" {
  theirs="$BATS_TEST_TMPDIR/Kim O'Neil (2)/late work.cpp"
  mkdir "${theirs%/*}"
  sed 's/n % 2 == 1/true/; s/has_fault("odd-corner")/true/' "$ROOT/$MOCK_SOLUTION" >"$theirs"
  homework_make homework SOLUTION="$theirs"
  run -1 "$HOMEWORK_BUILD/homework" "${samples[@]}"
  assert_equal "${lines[0]}" "Solution: $theirs"

  cp "$ROOT/$MOCK_SOLUTION" "$theirs"
  touch -t 200101010000 "$theirs"
  homework_make homework SOLUTION="$theirs"
  run -0 "$HOMEWORK_BUILD/homework" "${samples[@]}"

  rm "$theirs"
  homework_make homework
  run -0 "$HOMEWORK_BUILD/homework" "${samples[@]}"
  assert_equal "${lines[0]}" "Solution: $MOCK_SOLUTION"
}

@test "an edit of a header that the solution includes is compiled" {
  cd "$BATS_TEST_TMPDIR"
  echo '#include "mine.h"' >mine.cpp
  cp "$ROOT/$MOCK_SOLUTION" mine.h
  homework_make homework SOLUTION="$PWD/mine.cpp"
  echo '#error edited' >>mine.h
  run -2 homework_make homework SOLUTION="$PWD/mine.cpp"
  assert_contains "#error edited"
}

@test "a solution that is not there is named" {
  run -2 homework_make homework SOLUTION=absent.cpp
  assert_contains 'Cannot read the solution "absent.cpp"'
}

@test "the default solution is the starter, which nvcc compiles" {
  skip_without_nvcc
  make -s -C "$ROOT" -j2 BUILD="$HOMEWORK_BUILD" ARCH=75 homework
  run -0 "$HOMEWORK_BUILD/homework" --reference "${samples[@]}"
  assert_equal "${lines[0]}" "Solution: homework/matmul_kernel.cu (not run)"

  CUDA_VISIBLE_DEVICES='' run -1 "$HOMEWORK_BUILD/homework" "${samples[@]}"
  assert_matches '^GPU: none \(.+\)'
  refute_contains Correct
}

@test "with no nvcc, a .cu solution leaves --reference working and says what is missing" {
  rm -f "$HOMEWORK_BUILD/homework"
  homework_make homework SOLUTION=homework/matmul_kernel.cu
  run -0 "$HOMEWORK_BUILD/homework" --reference "${samples[@]}"
  run -1 "$HOMEWORK_BUILD/homework" "${samples[@]}"
  assert_contains "no nvcc"
  for target in 64 submit_64 homework-times; do
    run -2 homework_make "$target" SOLUTION=homework/matmul_kernel.cu
    assert_contains "make remote HOST=NAME"
  done
}

@test "a host with no nvcc leaves another host's build/homework in place" {
  homework_make homework
  homework_make homework SOLUTION=homework/matmul_kernel.cu
  run -0 "$HOMEWORK_BUILD/homework" "${samples[@]}"
}

@test "the grade uses the least of five runs, and says what it does not check" {
  run -0 homework_make grade T_FULL=100 T_ZERO=200 T_BONUS=50
  assert_matches '^n = 9 +Correct'
  assert_equal "$(grep -c '^n = 16 ' <<<"$output")" 5
  assert_contains "t = $(awk '$3 == 16 { print $5 }' <<<"$output" | sort -n | head -n 1) sec"
  assert_matches '^Score: 55 points$'
  assert_contains "rules against cuBLAS and CPU work"
}

@test "a wrong product, a crash, an early exit and a hang each score 0 with the reason" {
  while read -r fault limit reason; do
    FAULT=$fault run -2 homework_make grade TIME_LIMIT="$limit"
    assert_contains "Score: 0 points. At n = $reason"
  done <<'TABLE'
odd-corner 60 9, the product is wrong: C[8][8]
crash 60 8, it crashed with SIGSEGV
crash-in-cleanup 60 8, it crashed with SIGABRT
quit 60 8, it ended the program before
hang 0.5 8, it hung, and was stopped after 0.5 s
babble 60 8, it printed more than 100 MB
claim 60 8, it ended the program before
finish-later 60 8, the product is wrong
TABLE
}

@test "a solution that kills itself has crashed, and is not taken for the machine's trouble" {
  skip_without_landlock
  FAULT="kill" run -2 homework_make grade
  assert_contains "Score: 0 points. At n = 8, it crashed"
}

@test "the time is the grader's, and takes in what allocateDeviceMemory does besides allocating" {
  for fault in boast work-in-allocate; do
    FAULT=$fault run -0 homework_make grade T_FULL=0.01 T_ZERO=0.02 T_BONUS=0.01
    assert_matches '^Score: 25 points'
  done
  assert_contains "allocateDeviceMemory did more than allocate"
}

@test "each grading has new matrices, and its seed brings them back" {
  failure() { FAULT=odd-corner homework_make "$@" 2>&1 | grep -oE 'SEED=[0-9]+|C\[8\]\[8\] is [-0-9]+'; }
  mapfile -t first < <(failure grade)
  assert_equal "${#first[@]}" 2
  [[ $(failure grade) != *"${first[1]}" ]]
  assert_equal "$(failure grade "${first[0]}" | tail -n 1)" "${first[1]}"
  assert_equal "$(failure 9 "${first[0]}")" "${first[1]}"
}

@test "the grader tries every size, and says at which the solution is right" {
  FAULT=odd-corner run -2 homework_make grade GRADE_SIZES='7 8 9 12'
  assert_contains "Right at 3 of 5 sizes: 8 12 16. That is only at multiples of 4."
  assert_contains "Score: 0 points. At n = 7,"
}

@test "with no HOST, make submit_64 runs that size here and tees it" {
  run -0 homework_make submit_64 RESULTS="$BATS_TEST_TMPDIR/my results"
  assert_equal "$(tail -n 1 "$BATS_TEST_TMPDIR/my results/eval_output.txt")" Correct
  FAULT=swap run -2 homework_make submit_64 RESULTS="$BATS_TEST_TMPDIR/my results"
  assert_contains "Hint: This is B x A"
}

@test "the grader leaves no files behind" {
  TMPDIR=$BATS_TEST_TMPDIR FAULT=crash run -2 homework_make grade
  assert_equal "$(ls -A "$BATS_TEST_TMPDIR")" ""
}

@test "side by side, each program gets its least and most time and its ratio to the first" {
  cd "$BATS_TEST_TMPDIR"
  sed 's/has_fault("sleep")/true/' "$ROOT/$MOCK_SOLUTION" >slow.cpp
  homework_make homework SOLUTION="$PWD/slow.cpp"
  cp "$HOMEWORK_BUILD/homework" slow
  homework_make homework
  run -0 "$HOMEWORK_BUILD/homework-grader" times --size 4 ./slow "$HOMEWORK_BUILD/homework"
  assert_matches '^ +[0-9.]+ +[0-9.]+ +1.00  .*/slow.cpp$'
  tail -n 2 <<<"$output" | awk 'NR == 1 { first = $1 } $1 > $2 || first < 0.05 { exit 1 }
    END { exit ($3 * $1 / first - 1) ^ 2 > 0.01 }'
}

@test "make homework-times times right solutions only" {
  run -0 homework_make homework-times SOLUTIONS="$MOCK_SOLUTION $MOCK_SOLUTION"
  assert_equal "$(grep -c "  $MOCK_SOLUTION" <<<"$output")" 2
  FAULT=swap run -2 homework_make homework-times SOLUTIONS="$MOCK_SOLUTION"
  assert_contains "no time for $MOCK_SOLUTION: the product is wrong"
}
