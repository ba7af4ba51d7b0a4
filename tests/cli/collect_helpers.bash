# What the collector's tests share: a mock GPU (tests/mocks/matmul.sh) and checks of data files.
# shellcheck shell=bash

COLLECT=$ROOT/collect_data.sh

# make_mock_executables FOLDER
make_mock_executables() {
  local block
  mkdir -p "$1"
  for block in 08 16 32; do cp "$ROOT/tests/mocks/matmul.sh" "$1/matmul$block"; done
}

use_mock_gpu() {
  cd "$BATS_TEST_TMPDIR" || return
  make_mock_executables bin
  export MATMUL_BIN=$PWD/bin MOCK_CALLS=$PWD/calls
}

collect() {
  "$COLLECT" --data data "$@"
}

# Starts the collector as a terminal would: in its own process group, with Ctrl-C working.
# Its process id goes in $collector and its output in the file "output".
start_collector() {
  set -m
  env --default-signal=INT "$COLLECT" --data data "$@" >output 2>&1 3>&- </dev/null &
  collector=$!
  set +m
}

signal_collector() {
  kill "-$1" "$collector"
}

# Signals the collector and all that it started, as a terminal does.
signal_group() {
  kill "-$1" -- "-$collector"
}

# Waits for start_collector's process, and sets $status and $output as bats's run does.
# shellcheck disable=SC2034
wait_for_collector() {
  status=0
  wait "$collector" 2>/dev/null || status=$?
  collector=''
  output=$(<output)
}

stop_collector() {
  if [[ ${collector:-} ]]; then signal_group KILL 2>/dev/null || true; fi
}

# Retries a command until it succeeds. The limit is only there to end a test that hangs.
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for: $*" || return
    sleep 0.05
  done
}

# lines_match COUNT PATTERN FILE
lines_match() {
  (($(grep -cs -- "$2" "$3") + 0 >= $1))
}

no_mock_is_running() {
  local pid state
  while read -r pid _; do
    state=$(ps -o stat= -p "$pid") || continue
    [[ $state == Z* ]] || return 1
  done <"$MOCK_CALLS"
}

# Prints the names of the data files on one line.
data_files() {
  (cd "${1:-data}" && find . -maxdepth 1 -type f | cut -c 3- | LC_ALL=C sort | paste -s -d ' ' -)
}

six_files() {
  echo Global."$1".{08,16,32} Shared."$1".{08,16,32}
}

# Prints a checksum of each data file.
fingerprint() {
  cksum "${1:-data}"/[A-Z]*
}

header_value() {
  sed -n "s/^# $1: *//p" "$2"
}

newest_log() {
  # shellcheck disable=SC2012 # the names are plain
  ls -t data/logs/*.log | head -n 1
}

# Prints each file's MOCK_SCALE, or fails unless it is a header and all of one mock run's rows.
# scales_of_whole_files FIRST LAST FILE...
scales_of_whole_files() {
  LC_ALL=C awk -v first="$1" -v last="$2" -v expected=$(($# - 2)) '
    function close_file() {
      if (comments != 18 || size != last + 1) torn = 1
      print scale
      files++
    }
    FNR == 1 { if (NR > 1) close_file(); comments = 0; size = first }
    /^#/ { comments++; next }
    size == first { scale = sprintf("%.0f", $2 / first ^ 3 * 1e12) }
    { gap = $2 / (size ^ 3 * scale * 1e-12) - 1 } # seconds have seven digits
    gap > 1e-6 || gap < -1e-6 || $0 != size " " $2 " 0.002 9 2000.5 1.2e-07 ok" { torn = 1 }
    { size++ }
    END { close_file(); exit torn || files != expected }' "${@:3}"
}

# assert_whole_run SCALE FIRST LAST FILE...
assert_whole_run() {
  local scales
  scales=$(scales_of_whole_files "${@:2}") || fail "a file is torn or mixed: $(cat "${@:4}")" || return
  assert_equal "$(sort -u <<<"$scales")" "$1"
}

# interrupt_at BLOCK:SIZE OPTION...
interrupt_at() {
  MOCK_AT=$1 MOCK_DO=crash run collect "${@:2}"
  assert_status 1
  rm calls
}

# Prints what each executable was asked to measure.
work_done() {
  sed -n 's/^[0-9]* \(.*\) --kernels .* --live$/\1/p' calls | paste -s -d ,
}

# copy_collector FOLDER: with the analysis program, as built, and no sources.
copy_collector() {
  mkdir -p "$1/scripts"
  cp "$COLLECT" "$1"
  cp -R "$ROOT/scripts/collect" "$1/scripts"
  printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$(cd "$ROOT" && realpath "${BUILD:-build}/matmul-lab")" \
    >"$1/scripts/matmul-lab"
  chmod +x "$1/scripts/matmul-lab"
}

# failed_and_resumed COLLECTOR: a failed run, its resumption, their logs and a data file.
failed_and_resumed() {
  local options=(--data data --range 10:12 --blocks "8,16" --kernels "shared,tuned" --label 'José 3' --pad 4)
  {
    HOSTNAME=bench MOCK_AT=16:11 MOCK_DO=wrong "$1" "${options[@]}" &>/dev/null || echo "status $?"
    cat "$(newest_log)"
    HOSTNAME=bench MOCK_AT=16:12 MOCK_DO=revise "$1" "${options[@]}" --resume &>/dev/null
    cat "$(newest_log)" data/Shared.*.16
  } | sed -E 's/[0-9]{8}T[0-9]{6}Z\.[A-Za-z0-9]{6}/TIME/; /^# (date|sources):/s/: .*//'
}
