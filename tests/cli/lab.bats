#!/usr/bin/env bats
# make lab, with mocks for its steps. tests/slow/lab.bats runs it for real.
# shellcheck disable=SC2154  # the helpers set their variables

load ../helpers
load tools_helpers

setup() {
  make_bare_machine
  project="$BATS_TEST_TMPDIR/a project"
  mkdir -p "$project/scripts"
  cp "$ROOT"/scripts/{lab.sh,tools.sh,tools.txt} "$project/scripts/"
  mock make
  mock apt-get
  mock_file "$project/collect_data.sh" ''
  mock_file "$project/scripts/report.sh" ''
}

lab() { on_machine "$project/scripts/lab.sh"; }

@test "it builds, sweeps and reports in that order, and ends by naming the page" {
  mock gnuplot
  run -0 lab
  assert_equal "${lines[-1]}" "    $project/plots/report.html"
  assert_equal "$(<"$calls")" "make --no-print-directory all
collect_data.sh --kernels global,shared,tuned,cublas
report.sh data --few"
}

@test "with no way to get gnuplot it still sweeps, then fails with the line to run" {
  run -1 lab
  assert_called '^collect_data.sh'
  refute_called report
  assert_equal "${lines[-1]}" "    sudo apt-get install gnuplot-nox"
}

@test "a failed sweep fails the lab, and no page is offered" {
  mock gnuplot
  mock_file "$project/collect_data.sh" 'exit 1'
  run -1 lab
  refute_called report
  refute_contains report.html
}
