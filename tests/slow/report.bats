#!/usr/bin/env bats
# scripts/report.sh: its page, tried in Chromium. The sentences have unit tests.

load ../helpers
load ../cli/data_helpers
load ../cli/build_helpers

report() { "$ROOT/scripts/report.sh" "$@" --few; }

fingerprint_of() { "$ROOT/matmul16" --describe --device cpu --kernels "$1" | sed -n "s/^fingerprints: $1://p"; }

# The page of a student with no GPU: the reference sweeps, beside emulated ones.
setup_file() {
  command -v gnuplot >/dev/null || return 0
  cd "$BATS_FILE_TMPDIR" || return
  sweep data/Shared.CPU.16 sizes=44:46
  sweep data/Uncoalesced.CPU.16 sizes=44:46
  sweep data/Yours.CPU.16 sizes=44:46 fingerprint="$(fingerprint_of yours)"
  report data
}

setup() {
  skip_without gnuplot
  mkdir "$BATS_TEST_TMPDIR/my \`touch RAN\` work"
  cd "$BATS_TEST_TMPDIR"/my* || return
}

# in_browser TEST [PAGE]
in_browser() {
  skip_without node chromium
  timeout 180 node "$ROOT/tests/browser/report_test.js" "$1" "${2:-$BATS_FILE_TMPDIR/plots/report.html}"
}

# make_class DIR COUNT: the H200's curves, scaled, on three kinds of card. Machine 8 is slow.
make_class() {
  mkdir "$1"
  LC_ALL=C awk -v folder="$1" -v count="$2" '
    { text[FILENAME, ++lines[FILENAME]] = $0 }
    END {
      split("Quadro P1000,40,5,6.1;Quadro K620,80,3,5.0;Tesla T4,12,40,7.5", kinds, ";")
      for (i = 1; i <= count; i++) for (source in lines) {
        split(kinds[i % 6 < 2 ? i % 6 + 1 : 3], kind, ",")
        device = kind[1] "-s" i; sub(/ /, "", device)
        file = source; sub(/.*\//, folder "/", file); sub(/H200/, device, file)
        printf "# gpu: %s\n# multiprocessors: %d\n# capability: %s\n# columns: n seconds spread\n", kind[1], kind[3], kind[4] >file
        for (j = 1; j <= lines[source]; j++) {
          if (split(text[source, j], row, " ") != 7 || row[1] == "#") continue
          print row[1], row[2] * kind[2] * (i == 8 ? 1.5 : 1 + i % 10 / 100 + rand() / 500), row[3] * (1 + rand()) >file
        }
        close(file)
      }
    }' "$ROOT"/data/reference/{Global,Shared}.H200.*
}

@test "bad usage is exit 2, and --help is not" {
  run -2 report data dumb
  run -2 report --fast
  run -0 report --help
  assert_contains Usage
}

@test "at 1280, 820 and 390 px no chart text is small, and nothing is cut off or scrolls sideways" { in_browser layout; }

@test "the answers come first with their terms, and the controls follow with their conclusions" { in_browser answers; }

@test "the controls say what slices cost, and tie the padded curve's rise to its spike" { in_browser controlsSayTheirCost; }

@test "at 1601 the last tile's one live column can be seen" { in_browser liveColumn; }

@test "the picture of a bank conflict says what the rows' width is a multiple of" { in_browser strideIsNamed; }

@test "a student is led to her own sweep and her costly lines, and kernel=yours finds them" { in_browser ownSweep; }

@test "Back and a reload return to the place in Findings" { in_browser backKeepsThePlace; }

@test "a drag that ends where it began leaves the history as it was" { in_browser dragThatReturns; }

@test "the reference's wide sweep is drawn by alignment, and a click zooms in, in a page under 1 MB" {
  (($(wc -c <"$BATS_FILE_TMPDIR/plots/report.html") < 1000000))
  in_browser alignment
  [[ -s $BATS_FILE_TMPDIR/plots/alignment-reference-H100-80GBHBM3.png ]]
}

@test "a coalesced load of doubles is no bank conflict, and a kernel not yet timed says how to time it" {
  for block in 08 16 32; do sweep "data/Global.X-double.$block" sizes=1600:1601 multiprocessors=132 capability=9.0; done
  run -0 report
  in_browser doubles "$PWD/plots/report.html"
  in_browser yoursNotSwept "$PWD/plots/report.html"
}

@test "after an edit the reference keeps its explanation, her curves are stale, and a fault is told first" {
  sweep data/Global.CPU.16 sizes=44:46 fingerprint="$(fingerprint_of global)"
  sweep data/Shared.CPU.16 sizes=44:46 fingerprint="$(fingerprint_of shared)"
  sweep data/Shared.CPU.32 sizes=44:46 fingerprint=0123abcd
  for block in 08 16; do sweep "data/Yours.CPU.$block" sizes=44:46; done
  lab=$BATS_TEST_TMPDIR/lab
  copy_sources "$lab"
  cp -R "$ROOT"/{plot.gp,gnuplot} "$lab"
  mkdir -p "$lab/data/reference"
  cp "$ROOT"/data/reference/{Global.H100-80GBHBM3.08,Shared.H100-80GBHBM3.32} "$lab/data/reference"
  # A race, a bank conflict, the lesson's grid that rounds down, and a comment in Global.
  sed -i -e '/Nobody fills them again/d; s/b_tile\[i\]\[x\]/b_tile[x][i]/; s|(elements + tile - 1) / tile|elements / tile|' \
    -e 's/own nothing/own no element/' "$lab/matmul.cu"
  sed -i '/row >= m/d' "$lab/kernels/yours.cu"
  run -1 "$lab/scripts/report.sh" data --few
  assert_contains "data/Shared.CPU.16 is stale"
  refute_contains Global.CPU
  in_browser edited "$PWD/plots/report.html"
}

@test "pairs, slices, unshared sizes and edited kernels make nothing false of a class, and a pick is kept" {
  sweep data/Global.T4-ann.32 gpu=T4 ms=2
  sweep data/Shared.T4-ann.32 gpu=T4 ms=1
  sweep data/Yours.T4-ann.32 gpu=T4 ms=9 fingerprint=aaaaaaaa
  sweep data/Shared.T4-slice4-ann.32 gpu='T4, slice of 4 multiprocessors' ms=10
  sweep data/Global.T4-bo.32 gpu=T4 ms=2
  sweep data/Shared.T4-bo.32 gpu=T4 ms=1.6
  sweep data/Yours.T4-bo.32 gpu=T4 ms=1 fingerprint=bbbbbbbb
  sweep data/Shared.T4-cy.32 gpu=T4 ms=3 sizes=1700:1704
  sweep data/Shared.K620-dan.32 gpu=K620 ms=20
  sweep data/Shared.K620-eve.32 gpu=K620 ms=40
  sweep data/Shared.P400-flo.32 gpu=P400 ms=19.4
  sweep data/Shared.P400-gus.32 gpu=P400 ms=21.4
  run -0 report data --pick cy
  in_browser oddClass "$PWD/plots/report.html"
  in_browser picked "$PWD/plots/report.html"
}

@test "a finding's counts are those of the screen that it links to" { in_browser findingsAgreeWithPanels; }

@test "the explorer draws any traced kernel's counts, and names the panel that explains a point" { in_browser panels; }

@test "a link is read as people type it, and what it asks for in vain is said" { in_browser links; }

@test "everything can be done by keyboard" { in_browser keyboard; }

@test "pointing gives a value, and a click opens it in the explorer" { in_browser pointing; }

@test "on a phone everything can be done by touch, with the curve in sight" { in_browser touch; }

@test "every state survives Back, Forward, a reload and a copied link" { in_browser history; }

@test "the ratio follows the chosen curve and the ticked cards" {
  RATIO=$(paste "$ROOT"/data/reference/Tensor.{H100-80GBHBM3,H200}.auto |
    LC_ALL=C awk '!/^#/ { sum += log($2 / $9); count++ } END { printf "%.2f", exp(sum / count) }')
  RATIO=$RATIO in_browser ratios
}

@test "the comparison opens on a curve of the reader's own card, and says who lacks a curve" {
  sweep data/Shared.K620.16
  run -0 report
  in_browser ownCurve "$PWD/plots/report.html"
}

@test "in gnuplot's SVG, an axis's title clears short and long numbers, and the key is whole" {
  mkdir data
  cp "$ROOT"/data/reference/{Shared.H100-80GBHBM3{,-slice4}.32,Tensor.*} data
  mkdir data/wide
  cp "$ROOT"/data/reference/wide/{Shared.*.32,Cublas.*} data/wide
  run -0 gnuplot -c "$ROOT/plot.gp"
  for picture in across-{shared-32,tensor-auto} kernels-H100-80GBHBM3 model-H100-80GBHBM3-shared-32 alignment-H100-80GBHBM3; do
    in_browser picture "$PWD/plots/$picture.svg"
  done
}

@test "a class is three bands, in 3 MB for 60 machines and in proportion for 300" {
  make_class few 60
  make_class many 300
  run -0 report few --into 60
  run -0 report many --into 300
  small=$(wc -c <60/report.html) large=$(wc -c <300/report.html)
  ((small <= 3000000 && large <= 8000000 && large <= 5 * small)) || fail "the pages have $small and $large bytes"
  in_browser classes "$PWD/60/report.html"
}

@test "a curve that is all noisy is not ranked, and gives no ratio" {
  sweep data/Shared.Calm.32 ms=2
  sweep data/Global.Hot.32 ms=3
  sweep data/Shared.Hot.32 noisy=1
  run -0 report
  in_browser noisyCurve "$PWD/plots/report.html"
}

@test "names stay text, and long ones, lone points and missing headers break no layout" {
  export NAME=$'<b>"\'\\u &amp; é %41%s'AVeryLongNameWithNoPlaceAtWhichToBreakItAtAll HOST='</script><script>ran = 1</script>'
  sweep "data/Shared.$NAME.32" host="$HOST" gpu="$HOST"$'\xff' noisy='n == 1596' factor='n == 1596 ? 50 : 1'
  echo '1600 0.5' >data/Shared.Lone.32
  run -0 report
  [[ ! -e RAN ]]
  in_browser names "$PWD/plots/report.html"
}
