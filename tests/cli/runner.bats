#!/usr/bin/env bats
# tests/run.sh adds up mock suites, in a copy of the project that holds nothing else.
# shellcheck disable=SC2154  # the helpers set their variables

load ../helpers
load tools_helpers

setup() {
  make_bare_machine
  project="$BATS_TEST_TMPDIR/a project"
  mkdir -p "$project"/{scripts,tests/cli}
  cp "$ROOT"/scripts/tools.{sh,txt} "$project/scripts/"
  cp "$ROOT/tests/run.sh" "$project/tests/"
  touch "$project/tests/cli/only.bats"
  mock gnuplot
  mock g++
  mock apt-get
  mock bats 'printf "%s\n" 1..2 "ok 1 one" "ok 2 two # skip no tool"'
  mock_suite unit_tests '[       OK ] A.One (0 ms)' '[       OK ] A.Two (12 ms)' '[  PASSED  ] 2 tests.'
  mock_suite gpu_tests '[  SKIPPED ] G.One (0 ms)' '[  PASSED  ] 0 tests.' \
    '[  SKIPPED ] 1 test, listed below:' '[  SKIPPED ] G.One'
}

mock_suite() { mock_file "$project/build/$1" "printf '%s\n' $(printf '%q ' "${@:2}")"; }

run_tests() { on_machine "$project/tests/run.sh" "$@"; }

@test "the last line adds up GoogleTest, the GPU scripts and bats" {
  mock_file "$project/tests/gpu/passes.sh" 'exit 0'
  mock_file "$project/tests/gpu/skips.sh" 'exit 77'
  run -0 run_tests
  assert_equal "${lines[-1]}" "4 passed, 0 failed, 3 skipped"
}

@test "each kind of failure is counted once and named, and the other suites still run" {
  mock_suite unit_tests '[  FAILED  ] A.One (3 ms)' '[  PASSED  ] 0 tests.' '[  FAILED  ] A.One'
  echo 'exit 1' >>"$project/build/unit_tests"
  mock_file "$project/tests/gpu/fails.sh" 'exit 1'
  mock bats 'printf "%s\n" 1..2 "not ok 1 one" "# ok 9 in its output" "ok 2 two"; exit 1'
  run -1 run_tests
  assert_matches '^FAILED unit_tests: A.One$'
  assert_matches '^FAILED tests/gpu/fails.sh$'
  assert_matches '^FAILED only.bats: one$'
  assert_equal "${lines[-1]}" "1 passed, 3 failed, 1 skipped"
}

@test "a suite that crashes or exits part-way is a failure" {
  for ending in 'exit 139' 'exit 0'; do
    mock_suite unit_tests '[       OK ] A.One (0 ms)' '[ RUN      ] A.Two'
    echo "$ending" >>"$project/build/unit_tests"
    run -1 run_tests unit
    assert_equal "${lines[-1]}" "1 passed, 1 failed, 0 skipped"
  done
}

@test "without bats the rest runs, and the run fails with the line that installs it" {
  rm "$machine/bats"
  run -1 run_tests
  assert_equal "${lines[-2]}" "    sudo apt-get install bats"
  assert_equal "${lines[-1]}" "2 passed, 1 failed, 1 skipped"
}

@test "without gnuplot the run fails even though no test did" {
  rm "$machine/gnuplot"
  run -1 run_tests
  assert_contains "sudo apt-get install gnuplot-nox"
}

@test "a suite that was never built is a failure" {
  rm "$project/build/gpu_tests"
  run -1 run_tests gpu
  assert_contains "gpu_tests: not built (make gpu-tests)"
}

@test "the GPU tests need no bats, gnuplot, compiler, make or installer" {
  rm "$machine"/{bats,gnuplot,g++,apt-get}
  mock_file "$project/tests/gpu/passes.sh" 'exit 0'
  run -0 run_tests gpu
  assert_equal "${lines[-1]}" "1 passed, 0 failed, 1 skipped"
}

@test "an unknown suite is bad usage" {
  run -2 run_tests everything
}
