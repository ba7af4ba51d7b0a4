#!/usr/bin/env bats
# scripts/report.sh: its page, tried in Chromium. The findings have unit tests.
# shellcheck disable=SC2154  # the helpers set their variables

load ../helpers
load ../cli/data_helpers

H100=(multiprocessors=132 capability=9.0)

# One page for several tests: a step, a spike with a noisy point, and a flat curve.
setup_file() {
  command -v gnuplot >/dev/null || return 0
  cd "$BATS_FILE_TMPDIR" || return
  sweep data/Shared.Card.32 "${H100[@]}" factor='(n > 1600 ? 0.942 : 0.879) * (1596 / n) ^ 3'
  sweep data/Global.Card.08 "${H100[@]}" factor='n == 1600 ? 1.4 : n == 1604 ? 1.2 : 1' ms=2 noisy='n == 1604'
  sweep data/Shared.Card.08 "${H100[@]}" ms=1.6
  "$ROOT/scripts/report.sh" data Card
}

setup() {
  skip_without gnuplot
  mkdir "$BATS_TEST_TMPDIR/my \`touch RAN\` work"
  cd "$BATS_TEST_TMPDIR"/my* || return
  shared_page=$BATS_FILE_TMPDIR/plots/report.html
}

report() { "$ROOT/scripts/report.sh" "$@"; }

in_browser() {
  skip_without node chromium
  timeout 120 node "$ROOT/tests/browser/report_test.js" "$1" "${2:-$PWD/plots/report.html}"
}

@test "with only emulated data the page is made from the reference sweeps, model and all" {
  sweep data/Shared.CPU.16 sizes=44:46
  run -0 report data CPU,reference-H200
  output=$(<plots/report.html)
  assert_contains "emulated on a CPU"
  assert_contains '"model-reference-H200-shared-32"'
}

@test "bad usage is exit 2, and --help is not" {
  run -2 report data dumb
  run -2 report --fast
  run -0 report --help
  assert_contains Usage
}

@test "keys, slider and buttons move through sizes, blocks and kernels" { in_browser keys "$shared_page"; }

@test "the explorer draws --explain's numbers, and the page fetches nothing" { in_browser panels "$shared_page"; }

@test "names stay text in the page and in its pictures" {
  export NAME=$'<b>"\'\\u &amp; é %41%s' HOST='</script><script>ran = 1</script>'
  sweep "data/Shared.$NAME.32" host="$HOST" gpu="$HOST"$'\xff'
  sweep data/Shared.Other.32
  run -0 report
  in_browser labels
}

@test "with 30 devices the chooser shows one, and the ticked ones are drawn together" {
  skip_without node chromium
  local i
  for i in $(seq 30); do sweep "data/Shared.Card$i.32" ms="$i"; done
  run -0 report
  in_browser chooser
}
