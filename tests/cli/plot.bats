#!/usr/bin/env bats
# plot.gp and the scripts that read data, from an installed copy. Their logic has unit tests.
# shellcheck disable=SC2154,SC2034  # the helpers set and read these variables

load ../helpers
load data_helpers
load plot_helpers

setup() {
  skip_without gnuplot
  install_plotting
}

@test "read_data.sh and compare.sh print what the first release did" {
  cd "$ROOT/tests/samples"
  "$lab/scripts/read_data.sh" --many as-saved/clean/Shared.H100.32 format-1/Shared.H100-80GBHBM3.32 \
    single-shot/Global.H100.08 | diff - ../released/plots/read.txt
  "$lab/scripts/compare.sh" format-1/Shared.H100-80GBHBM3.32 single-shot/Global.H100.32 \
    as-saved/clean/Shared.H100.32 | diff - ../released/plots/compare.txt
}

@test "a bad file is exit 1, bad usage is exit 2, and --help is neither" {
  echo '10 1' >Global.A.16
  run -1 "$lab/scripts/read_data.sh" --many missing Global.A.16
  assert_contains "missing: no such file"
  assert_contains "# device: A"
  run -1 "$lab/scripts/compare.sh" Global.A.16 missing
  assert_equal "${#lines[@]}" 1
  local script
  for script in read_data compare plot bench; do
    run -2 "$lab/scripts/$script.sh" --fast
    run -0 "$lab/scripts/$script.sh" --help
    assert_contains Usage
  done
}

@test "every view has its released name, as PNG and SVG, with nothing else left behind" { draws_every_released_view; }

@test "names of folders and GPUs never become commands, markup or paths" { names_stay_text; }

@test "the plot commands in plot.gp are the ones that draw, in a student's copy too" {
  sweep data/Shared.A.16
  sweep data/Shared.B.16
  sed 's/title title_of\[i\]/title "my ".title_of[i]/' "$lab/plot.gp" >"$lab/mine.gp"
  run -0 gnuplot "$lab/mine.gp"
  assert_equal "$(grep -l '>my ' plots/*.svg | xargs)" "plots/across-shared-16.svg plots/times-A.svg plots/times-B.svg"
}

@test "a noisy point is ringed on any curve, and a tile's line is named by the widest tile" {
  sweep data/Global.A.16 ms=3 sizes=1580:1620
  sweep data/Shared.A.16 ms=2 sizes=1580:1620 'noisy=n == 1590'
  sweep data/Shared.A.32 ms=1 sizes=1580:1620 'noisy=n > 1618'
  run -0 plot
  assert_equal "$(grep -c "#gpPt5.*color='\(black\|rgb( *0, *0, *0)\)'" plots/times-A.svg)" 3
  assert_equal "$(grep -o '[0-9]* × [0-9]*' plots/times-A.svg | sort -n | xargs)" \
    "50 × 32 99 × 16 101 × 16 199 × 8 201 × 8"
}

@test "Ctrl-C is a failure, and leaves nothing behind" {
  sweep data/Shared.A.16
  # The gnuplot that draws sends the signal to its whole group, as a terminal would.
  echo 'system "kill -INT 0"; pause 20' >>"$lab/gnuplot/defaults.gp"
  run -130 setsid --wait env --default-signal=INT gnuplot "$lab/plot.gp"
  # shellcheck disable=SC2016  # the inner shell expands it
  timeout 10 sh -c 'while [ -n "$(ls -A plots)" ]; do sleep 0.1; done'
}

@test "pictures need no room in TMPDIR, and the terminal's say that it is at fault" {
  sweep data/Shared.A.16
  TMPDIR=$PWD/nowhere run -0 plot data --few
  assert_equal "$(ls -A plots)" times-A.png
  TMPDIR=$PWD/nowhere run -1 plot data dumb
  assert_contains "Set TMPDIR"
}

@test "make takes DATA and DEVICES as text" {
  # shellcheck disable=SC2016  # nothing may expand these
  local text='$(shell touch ran) `touch ran`'
  run -2 make -C "$ROOT" plots NVCC= DATA="$text"
  assert_contains "$text is not a folder"
  run -2 make -C "$ROOT" plots NVCC= DATA=data/reference DEVICES="$text"
  assert_contains "no device has \"$text\""
  [[ ! -e $ROOT/ran ]]
}

@test "an unreadable file fails the run, after the others are drawn" {
  sweep data/Global.H100.32
  cp "$ROOT/tests/samples/as-saved/no-times/Shared.H100.32" data
  run -1 plot
  assert_contains "data/Shared.H100.32:1: size 1598 has no time"
  assert_equal "$(pictures)" "gflops-H100 times-H100"
}

@test "stray files and second copies are passed over with a note" {
  sweep data/Global.X.08
  sweep data/Global.X.8 ms=9
  sweep data/Global.X.16~
  mkdir data/logs
  run -0 plot data dumb
  assert_contains "passed over data/Global.X.16~"
  assert_contains "passed over data/Global.X.8: data/Global.X.08 is the same"
  refute_contains logs
  refute_contains Global/16
}

@test "dumb draws in the terminal and writes nothing" {
  sweep data/Global.X.16 factor='n == 1600 ? 2 : 1'
  run -0 plot data dumb
  assert_matches '^ +2 \| {25,}A {25,}\|'
  assert_contains "A Global/16"
  assert_equal "$(ls -A)" data
}

@test "a picture that could not be written whole fails the run and replaces nothing" {
  sweep data/Global.X.16
  plot
  cp -R plots before
  sweep data/Global.X.16 ms=2
  # Past this limit a write fails as it does on a full disk.
  run -1 bash -c 'trap "" XFSZ; ulimit -f 12; exec "$@"' - gnuplot "$lab/plot.gp"
  assert_contains "Is that disk full?"
  diff -r plots before
}

@test "a missing folder, an empty one, a blocked plots/ and too many arguments are named" {
  run -2 plot nowhere
  assert_contains "nowhere is not a folder"
  run -1 plot
  assert_contains "no data files yet"
  mkdir empty
  run -1 plot empty
  assert_contains "no data files in empty"
  sweep data/Global.X.16
  run -1 plot data --into "$lab/plot.gp/plots"
  assert_contains "cannot make the folder"
  run -2 plot data 2 3 4 5 6 7 8 9 10
  assert_contains "Join the names with commas"
  run -0 plot --help
  assert_contains Usage
}

@test "make bench has small, thin and double parts, needs no gnuplot, and its CSV is drawn later" {
  # A made-up GPU, on which tuned is twice as fast as cuBLAS.
  cat >"$lab/matmul32" <<'END'
#!/usr/bin/env bash
[[ $1 != --describe ]] || exec printf '%s\n' 'device: MadeUp' 'gpu: Made Up' 'emulated: no' 'peak_gflops: 9' \
  'multiprocessors: 1' 'clock_mhz: 50' 'memory_gb_per_second: 1' 'kernels: naive:block tuned:auto cublas:auto'
echo "$*" >>calls
[[ $* == *double* ]] && type=double || type=float
echo kernel,device,block,type,m,n,k,seconds,spread,samples,gflops,error,status
for size in "${@:2}"; do
  [[ $size != --* ]] || break
  for shape in ${size//:/ }; do
    [[ $shape == *x* ]] && shape=${shape//x/,} || shape=$shape,$shape,$shape
    echo "tuned,MadeUp,auto,$type,$shape,1e-3,0,5,2,0,ok"
    echo "cublas,MadeUp,auto,$type,$shape,2e-3,0,5,1,0,ok"
  done
done
END
  chmod +x "$lab/matmul32"
  MATMUL_BIN=$lab GNUPLOT=missing run -0 "$lab/scripts/bench.sh"
  assert_contains "tuned over 10 shapes: 2.000 of cuBLAS's speed"
  assert_contains "plots/ladder-double.csv is not drawn"
  assert_equal "$(cd plots && echo ladder.* ladder-*)" "ladder.csv ladder-double.csv ladder-shapes.csv ladder-small.csv"
  assert_equal "$(grep -c naive calls) $(grep -c -- '--type double' calls)" "1 1"
  MATMUL_BIN=$lab run -0 "$lab/scripts/bench.sh" --shapes 30 --seed 2
  assert_contains "tuned over 30 shapes"
  MATMUL_BIN=$lab run -0 "$lab/scripts/bench.sh" --vectors 3
  assert_contains "tuned over 6 shapes"
  run -0 "$lab/scripts/bench.sh" --from plots/ladder.csv
  read_words roofline
  assert_contains "Roofline at size 8192: MadeUp"
  assert_contains "main memory: 1 GB/s"
  run -0 "$lab/scripts/bench.sh" --from plots/ladder-double.csv --window 1580:1620:40
  read_words ladder-double
  assert_contains "Double, sizes 1580 to 1620: MadeUp"
}

@test "a wide sweep gets the picture of alignment, in the folder itself or in its wide/" {
  sweep data/Global.X.08 sizes=256:500 'factor=n % 32 ? 1 : 1.4' 'noisy=n == 301'
  sweep data/Shared.Y.32
  sweep data/wide/Shared.Y.32 sizes=256:400 fingerprint=0123abcd
  run -0 plot
  refute_contains arning
  assert_equal "$(cd plots && echo alignment*)" "alignment-X.png alignment-X.svg alignment-Y.png alignment-Y.svg"
  # Eight multiples of 32, and the key's point.
  assert_equal "$(grep -c "#gpPt6.*rgb(213, *94, *0)" plots/alignment-X.svg)" 9
  read_words alignment-X
  assert_contains "Crosses: noisy."
  read_words alignment-Y
  assert_contains "Shared/32 (stale)"
}
