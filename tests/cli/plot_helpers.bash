# For the tests that really draw. What was drawn is read from the SVGs.
# shellcheck shell=bash

# Copies what `make install` would, but no executables and no reference data, to $lab.
# The test goes on in an empty folder. Both paths are awkward on purpose.
install_plotting() {
  lab="$BATS_TEST_TMPDIR/the lab's \`touch ran\` copy"
  mkdir -p "$lab/build" "$BATS_TEST_TMPDIR/my work"
  cp -R "$ROOT"/{plot.gp,gnuplot,scripts} "$lab"
  ln -s "$(cd "$ROOT" && realpath "${BUILD:-build}/matmul-lab")" "$lab/build"
  cd "$BATS_TEST_TMPDIR/my work" || return
}

plot() { "${gnuplot:-gnuplot}" -c "$lab/plot.gp" "$@"; }

pictures() { find plots -name '*.svg' | sed 's|plots/||; s|.svg$||' | LC_ALL=C sort | xargs; }

# Sets $output to a picture's words, one text a line.
read_words() {
  output=$(tr -d '\n' <"plots/$1.svg" | grep -o '<text[^>]*>[^<]*\(<tspan[^>]*>[^<]*\)*' | sed 's/<[^>]*>//g; s/^[[:space:]]*//')
}

# The largest number on a picture's y axis, whose labels come before those of n.
top_of_axis() {
  read_words "$1"
  awk '/^[0-9.]+$/ && $1 < 1500 && $1 > top { top = $1 } END { print top }' <<<"$output"
}

draws_every_released_view() {
  sweep data/Shared.Fast.16 noisy='n == 70' sizes=64:76 multiprocessors=3 capability=5.0
  sweep data/Shared.Slow.16 ms=20 sizes=64:76
  sweep data/Global.Fast.16 ms=2 sizes=64:66 multiprocessors=3
  sweep data/Shared.Fast-pad32.16 sizes=64:76
  sweep data/Tuned.Fast.auto ms=0.25 sizes=64:76
  run -0 "${gnuplot:-gnuplot}" "$lab/plot.gp"
  refute_contains arning
  assert_equal "$(sed -n '/^Drew/,$p' <<<"$output" && LC_ALL=C ls -A plots)" "$(<"$ROOT/tests/released/plots/pictures.txt")"
  read_words times-Fast
  assert_contains "2 × 32"
  assert_contains "Ringed: noisy."
  read_words across-shared-16
  assert_contains $'Slow\nFast'
  assert_matches '^20$'
}

names_stay_text() {
  local name=$'a_b `touch ran` $(touch ran) \'"@x\\1<b>&#x é' folder=$'<touch ran; `touch ran` it\'s'
  sweep "./$folder/Global.$name.16" gpu="$name"
  run -0 plot "$folder"
  assert_equal "$(find "$BATS_TEST_TMPDIR" -name ran) $(pictures)" " gflops-a-b-touch-ran-touch-ran-x-1-b-x- times-a-b-touch-ran-touch-ran-x-1-b-x-"
  read_words times-a-b-touch-ran-touch-ran-x-1-b-x-
  assert_contains $'Kernel time: a_b `touch ran` $(touch ran) \'"@x\\1&lt;b>&amp; #x é'
}
