#!/usr/bin/env bats
# make lab for real, in a folder whose name would run commands if anything expanded it.

load ../helpers
load ../cli/build_helpers

@test "make lab leaves data for every kernel, the page, and a few pictures that it names" {
  skip_without gnuplot
  # shellcheck disable=SC2016  # must stay as it is
  project=$BATS_TEST_TMPDIR/'a `touch RAN` $(shell touch RAN) project'
  copy_sources "$project"
  cd "$project"
  mkdir data
  cp -R "$ROOT"/data/reference "$ROOT"/data/public-card[s] data/ 2>/dev/null || [[ -d data/reference ]]
  cp -R "$ROOT"/{collect_data.sh,plot.gp,gnuplot} "$ROOT"/matmul[0-9][0-9] .
  hide_nvcc # so that a GPU build is used as it is
  run -0 make lab
  assert_equal "${lines[-1]}" "    $project/plots/report.html"
  ls data/{Global,Shared}.*.{08,16,32} data/Tuned.*.auto
  grep -q 'Shared/32' plots/report.html
  pictures=(plots/*.png)
  ((${#pictures[@]} >= 3 && ${#pictures[@]} <= 6))
  for picture in "${pictures[@]}"; do assert_contains "$(basename "$picture" .png)"; done
  assert_equal "$(find "$BATS_TEST_TMPDIR" -name RAN)" ""
}
