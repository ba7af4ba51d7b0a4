#!/usr/bin/env bats
# make lab: its steps as mocks, and once for real.
# shellcheck disable=SC2154  # the helpers set their variables

load ../helpers
load build_helpers
load tools_helpers

setup() {
  make_bare_machine
  project="$BATS_TEST_TMPDIR/a project"
  mkdir -p "$project/scripts"
  cp "$ROOT"/scripts/{lab.sh,tools.sh,tools.txt} "$project/scripts/"
  mock make
  mock apt-get
  mock_file "$project/collect_data.sh" ''
}

lab() { on_machine "$project/scripts/lab.sh"; }

@test "it builds, sweeps and reports in that order, and ends by naming the page" {
  mock gnuplot
  run -0 lab
  assert_equal "${lines[-1]}" "    $project/plots/report.html"
  assert_equal "$(<"$calls")" "make --no-print-directory all
collect_data.sh --kernels global,shared,tuned,cublas
make --no-print-directory report"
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

@test "make lab leaves data for every kernel, plots and the page" {
  skip_without gnuplot
  copy_sources "$project"
  cd "$project"
  mkdir data
  cp -R "$ROOT/data/reference" data/
  cp "$ROOT"/{collect_data.sh,plot.gp} "$ROOT"/matmul{08,16,32} .
  hide_nvcc # so that a GPU build is used as it is
  run -0 make lab
  assert_equal "${lines[-1]}" "    $project/plots/report.html"
  ls data/{Global,Shared}.*.{08,16,32} data/Tuned.*.auto plots/times-*.{png,svg}
  grep -q 'Shared/32' plots/report.html
}
