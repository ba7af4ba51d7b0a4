#!/usr/bin/env bash
# The whole lab on a fresh machine: tools, build, sweep, a student's few plots, and the report.
set -euo pipefail

readonly USAGE='Usage: scripts/lab.sh [-jN] [FAST_ARCH=N]      (or: make lab)'
case $* in
  -h | --help) echo "$USAGE" && exit ;;
  '' | -j[0-9]* | FAST_ARCH=*) ;;
  *) echo "$USAGE" >&2 && exit 2 ;;
esac
cd "$(dirname "$0")/.."

# The sweep needs no gnuplot, so its absence is reported after the data is safe.
scripts/tools.sh gnuplot || echo "Going on without gnuplot: the sweep does not need it."
eval "$(scripts/tools.sh --env)"

printf '\n== Build\n'
"${MAKE:-make}" --no-print-directory "$@" all

printf '\n== Sweep\n'
./collect_data.sh --kernels global,shared,tuned,cublas

if ! scripts/tools.sh --has gnuplot; then
  printf '\nThe data is in data/, but the plots and the report need gnuplot.\n' >&2
  scripts/tools.sh --check gnuplot
fi

printf '\n== Plots and report\n'
scripts/report.sh data --few

printf '\nThe data is in data/, and "gnuplot plot.gp" draws every further view.\nThis page explains the curves. If you have the handout, write down your own guesses first:\n    %s\n' \
  "$PWD/plots/report.html"
