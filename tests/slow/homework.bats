#!/usr/bin/env bats
# The homework's driver and its two files.

load ../helpers
load homework_helpers

setup_file() {
  homework_make -j2 homework
  cp "$HOMEWORK_BUILD"/homework{,-files} "$BATS_FILE_TMPDIR/"
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  PATH=$BATS_FILE_TMPDIR:$PATH
  cp "$ROOT/tests/samples/homework/input_5.dat" input
  cp "$ROOT/tests/samples/homework/output_5.dat" expected
}

@test "a right solution is named, timed and called Correct" {
  run -0 homework input expected
  assert_equal "${lines[0]}" "Solution: $MOCK_SOLUTION"
  assert_matches '^matmul_optimal took [0-9]+\.[0-9]{6} sec$'
  assert_equal "${lines[-1]}" Correct
}

@test "the first wrong element is named, with both values" {
  FAULT=odd-corner run -1 homework input expected
  assert_equal "${lines[-1]}" "Wrong: C[4][4] is 58, expected 59 (1 of 25 elements differ)"
  refute_contains Correct
}

@test "a solution that writes nothing is told so" {
  FAULT=nothing run -1 homework input expected
  assert_contains "C is all zeros"
}

@test "three device arrays are allocated first, by size in bytes, and freed last" {
  FAULT=trace run -0 homework input expected
  assert_equal "$(tail -n +3 <<<"$output" | sed 's/ took.*//' | tr '\n' ,)" \
    "allocate 100,allocate 100,allocate 100,matmul_optimal,Correct,deallocate,deallocate,deallocate,"
}

@test "the clock runs for as long as the solution does" {
  FAULT="sleep" run -0 homework input expected
  awk '/took/ { seconds = $3 } END { exit !(seconds >= 0.05) }' <<<"$output"
}

@test "--reference checks the files against each other and never calls the solution" {
  FAULT=crash run -0 homework --reference input expected
  assert_equal "${lines[-1]}" Correct
  sed -i '3s/36/37/' expected
  run -1 homework input expected --reference
  assert_contains "C[1][1] is 36, expected 37"
}

@test "CRLF, a byte-order mark, tabs, empty lines and one long line change nothing" {
  { printf '\xef\xbb\xbf' && sed 's/ /\t/g; s/$/\r\n\r/' input; } >windows
  printf %s "$(tr '\n' ' ' <expected)" >flat
  run -0 homework windows flat
}

@test "a short file is refused with its name, its last line and the count" {
  head -n 9 input >short
  run -1 homework short expected
  assert_contains "short, line 9: the file ends after 15 of the 25 numbers of B"
  refute_contains took
}

@test "numbers left over are refused with their line" {
  printf '\n7\n' >>expected
  run -1 homework input expected
  assert_contains "expected, line 8: more numbers follow the end of the product"
}

@test "files of two sizes are refused, naming both" {
  homework-files expected 4 >other
  run -1 homework input other
  assert_contains "other, line 1: n is 4 here, but 5 in input"
}

@test "files in the wrong order are recognised" {
  run -1 homework expected input
  assert_contains "wrong order"
}

@test "a word that is not an integer is refused with its line and its cause" {
  while read -r word cause; do
    sed "4s/^6/$word/" input >bad
    run -1 homework bad expected
    assert_matches "^homework: bad, line 4: \"$word\" .*$cause"
  done <<'TABLE'
six whole numbers
6.0 whole numbers
6,-2 no commas
4294967295 does not fit in an int
TABLE
}

@test "UTF-16 is named as the cause" {
  iconv -t UTF-16 input >wide
  run -1 homework wide expected
  assert_matches 'wide, line 1: .*UTF-16'
}

@test "an n out of range is refused with the limit" {
  for n in 0 -5 23171; do
    sed "1s/.*/$n/" input >bad
    run -1 homework bad expected
    assert_contains "must be from 1 to 23170, not $n"
  done
}

@test "an empty file, a missing file and a folder each get their own message" {
  : >empty
  run -1 homework empty expected
  assert_contains "empty, line 1: the file is empty"
  run -1 homework input absent
  assert_contains "cannot open absent: No such file"
  run -1 homework . expected
  assert_contains "Is a directory"
}

@test "bad usage exits with 2, and --help with 0" {
  run -2 homework input
  run -2 homework --fast input expected
  run -0 homework --help
  run -2 homework-files input 1e3
  run -2 homework-files input 23171
}

@test "generated files agree with each other, and tell A x B from B x A" {
  homework-files input 67 >factors
  homework-files expected 67 >product
  run -0 homework --reference factors product
  FAULT=swap run -1 homework factors product
}

@test "the generator fails on a full disk" {
  run -1 bash -c 'homework-files input 3 >/dev/full'
  assert_contains "No space left"
}
