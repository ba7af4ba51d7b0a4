#!/usr/bin/env bats
# Drawing with the other gnuplot, in another locale, and of awkward or many curves.
# shellcheck disable=SC2154,SC2034  # the helpers set and read these variables

load ../helpers
load ../cli/data_helpers
load ../cli/plot_helpers

setup() {
  skip_without gnuplot
  install_plotting
}

use_gnuplot_6() {
  [[ -x ${GNUPLOT6-} ]] || skip "gnuplot 6 is not installed"
  gnuplot=$GNUPLOT6
}

@test "gnuplot 6 draws every view, when it is the one that was started" {
  use_gnuplot_6
  draws_every_released_view
  grep -q 'GNUPLOT 6' plots/ranking.svg
}

@test "names stay text under gnuplot 6" {
  use_gnuplot_6
  names_stay_text
}

@test "the old files' first launches do not flatten the plot, and are pointed out" {
  run -0 plot "$ROOT/tests/samples/single-shot"
  assert_equal "$(top_of_axis times-H100) $(top_of_axis speedup-H100)" "3 1.9"
  read_words times-H100
  assert_contains "off the scale at 1580"
}

@test "each saved form draws the clean file's picture, in a decimal-comma locale too" {
  needs_german_locale
  local form
  plot "$ROOT/tests/samples/as-saved/clean" --into clean
  for form in crlf-and-bom semicolons-decimal-commas; do
    env LC_ALL=de_DE.UTF-8 gnuplot -c "$lab/plot.gp" "$ROOT/tests/samples/as-saved/$form"
    cmp plots/times-H100.svg clean/times-H100.svg
  done
}

@test "with 30 devices each is named in every comparison, and no two labels touch" {
  local i picture
  for i in $(seq 30); do sweep "data/Shared.Card$i.16" ms="1 + $i % 3 * 25"; done
  run -0 plot
  for picture in ranking shapes-shared-16 across-shared-16; do
    read_words "$picture"
    assert_equal "$(grep -c '^Card' <<<"$output")" 30
    assert_equal "$(grep -B 1 '<text>.*Card' "plots/$picture.svg" | sed -n 's/.*translate([^,]*,\([^)]*\)).*/\1/p' |
      sort -n | awk 'NR > 1 && $1 - above >= 15 { apart++ } { above = $1 } END { print apart }')" 29
  done
}

@test "one point, sizes far apart, and curves with no size in common all draw cleanly" {
  mkdir data
  echo '1600 0.001' | tee data/Global.One.16 >data/Shared.One.16
  printf '10 0.00002\n100 0.00002\n1000 0.0004\n4000 0.03\n' >data/Global.Wide.16
  sweep data/Shared.Wide.16 noisy=1
  run -0 plot
  refute_contains arning
  read_words times-Wide
  assert_contains "milliseconds, log scale"
  [[ -e plots/speedup-One.svg && ! -e plots/speedup-Wide.svg ]]
}

@test "the handout's plots by hand find all their files" {
  ln -s "$ROOT/data" data
  # shellcheck disable=SC2016  # the backquotes are Markdown's
  sed -n '/^```gnuplot/,/^```/ { /```/!p; }' "$ROOT/docs/handout.md" >by-hand.gp
  run -0 gnuplot by-hand.gp
  refute_contains arning
  assert_contains "'Shared.H100-80GBHBM3.16' ###B###"
  grep -aq IEND by-hand.png
}

@test "the benchmark's CSV is drawn again, and another file is refused" {
  run -0 "$lab/scripts/bench.sh" --from "$ROOT/tests/samples/made-up-ladder.csv"
  assert_equal "$(pictures)" "ladder ladder-sizes ladder-window"
  read_words ladder
  assert_contains "x cuBLAS)"
  run -1 "$lab/scripts/bench.sh" --from "$lab/plot.gp"
  assert_contains "is not what the executables print"
}

draws_a_class() {
  local i
  for i in $(seq 12); do sweep "data/Shared.T4-s$i.16" gpu=T4 ms="($i == 7 ? 15 : 10 + $i / 20)"; done
  sweep data/Shared.K620.16 ms=80
  run -0 plot data --pick s3
  refute_contains arning
  read_words across-shared-16
  assert_contains "T4 (12 machines)"
  assert_contains "T4-s3 (picked)"
  assert_contains "T4-s7 (slow: 1.4"
  refute_contains T4-s1
  grep -q "fill-opacity *= *'0.3" plots/across-shared-16.svg
  grep -q "id='gpPt5' stroke-width='0.35'" plots/across-shared-16.svg
}

@test "a class is drawn as bands, with its slow and its picked machine apart" { draws_a_class; }

@test "gnuplot 6 draws the class too" {
  use_gnuplot_6
  draws_a_class
}
