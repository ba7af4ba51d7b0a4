#!/usr/bin/env bats
# Nothing is lost: many collectors at once, kill -9, a full disk and a read-only folder.

load ../helpers
load ../cli/collect_helpers

setup() {
  use_mock_gpu
  pids=()
}

teardown() {
  stop_collector
  if ((${#pids[@]} > 0)); then wait "${pids[@]}" || true; fi
  if [[ ${disk_keeper:-} ]]; then kill "$disk_keeper"; fi
  if [[ -d data ]]; then chmod -R u+w data; fi
}

@test "16 collectors at once never tear or mix a file, as a reader sees it at any moment" {
  collect
  local scale pid reads=0 log
  for scale in {2..17}; do
    MOCK_SCALE=$scale collect >"output.$scale" 2>&1 3>&- &
    pids+=($!)
  done
  while kill -0 "${pids[@]}" 2>/dev/null; do
    scales_of_whole_files 1580 1620 data/{Global,Shared}.QuadroK620.{08,16,32} >/dev/null
    reads=$((reads + 6))
  done
  for pid in "${pids[@]}"; do wait "$pid"; done
  scales_of_whole_files 1580 1620 data/{Global,Shared}.QuadroK620.{08,16,32}

  # Each run has its own log, which still gives that run's files.
  for log in data/logs/*.log; do
    "$COLLECT" --split "$log" --data again >/dev/null 2>&1
    scales_of_whole_files 1580 1620 again/*.QuadroK620.* | uniq
    rm again/*.QuadroK620.*
  done >scales
  assert_equal "$(sort -n scales)" "$(seq 17)"
  echo "# 16 collectors: $reads files read meanwhile, none torn; 16 of 16 runs rebuilt from their logs" >&3
}

now_in_microseconds() {
  echo "${EPOCHREALTIME/[.,]/}"
}

@test "50 kills at random moments lose nothing, and --resume finishes each run" {
  local started duration delay scale=1 kills=0 shown kept files=(data/{Global,Shared}.QuadroK620.{08,16,32})
  local -A phases=([starting]=0 [measuring]=0 [splitting]=0)
  local phase earlier_log
  collect --range 10:29
  started=$(now_in_microseconds)
  MOCK_SCALE=$((++scale)) collect --range 10:29
  duration=$(($(now_in_microseconds) - started))

  RANDOM=50
  while ((kills < 50)); do
    earlier_log=$(newest_log)
    find data/logs -name '*.log' ! -path "$earlier_log" -exec rm {} +
    cp "$earlier_log" earlier.log
    export MOCK_SCALE=$((++scale))
    delay=$((duration * RANDOM / 32768))
    : >output
    start_collector --range 10:29
    sleep "${delay}e-6"
    # Half of the kills take the collector alone, and half every process that it started.
    if ((kills % 2)); then signal_collector KILL || true; else signal_group KILL || true; fi
    wait_for_collector
    if ((status == 0)); then
      duration=$((duration * 9 / 10)) # it had finished, so aim earlier
      continue
    fi
    assert_status 137
    kills=$((kills + 1))

    cmp earlier.log "$earlier_log"
    scales_of_whole_files 10 29 "${files[@]}" >scales
    run ! grep -vx -e "$scale" -e "$((scale - 1))" scales

    if [[ $(newest_log) == "$earlier_log" ]]; then
      phase=starting
      collect --range 10:29 >/dev/null
    else
      shown=$(grep -c ' ok$' output) || true
      kept=$(grep -c ',ok,' "$(newest_log)") || true
      ((kept >= shown))
      phase=measuring
      if grep -q '^# complete' "$(newest_log)"; then phase=splitting; fi
      collect --range 10:29 --resume >resumed
      (($(grep -c ' ok$' resumed) <= 120 - kept + 1))
    fi
    assert_whole_run "$scale" 10 29 "${files[@]}"
    phases[$phase]=$((phases[$phase] + 1))
  done
  eventually no_mock_is_running
  echo "# 50 kills: ${phases[starting]} while starting, ${phases[measuring]} while measuring," \
    "${phases[splitting]} while splitting; nothing lost" >&3
}

@test "after kill -9 of the collector alone, its executable stops too" {
  MOCK_AT=8:11 MOCK_DO=hang start_collector --range 10:12
  eventually lines_match 1 '2/18' output
  signal_collector KILL
  eventually no_mock_is_running
}

@test "a scratch folder left by kill -9 is removed once it is a month old, and not before" {
  mkdir -p data/.collect.oldold data/.collect.recent
  touch -d '40 days ago' data/.collect.oldold
  collect --range 10
  assert_equal "$(echo data/.collect.*)" data/.collect.recent
}

# Mounts a small disk on ./disk in a private namespace, and goes there.
use_small_disk() {
  mkdir disk
  unshare --map-root-user --mount mount -t tmpfs tmpfs disk || skip 'no small disk can be mounted here'
  unshare --map-root-user --mount sh -c \
    'mount -t tmpfs -o size=512k tmpfs disk && touch mounted && exec sleep 600' 3>&- &
  disk_keeper=$!
  eventually test -e mounted
  cd "/proc/$disk_keeper/root$PWD/disk" || return
}

@test "a disk that fills at any stage leaves the old files whole, says so, and the run can be finished" {
  use_small_disk
  local before free=0 stages='' page && page=$(getconf PAGESIZE)
  collect --range 100:129
  before=$(fingerprint)
  cp -R data "$BATS_TEST_TMPDIR/clean"
  while true; do
    cat /dev/zero >filler 2>/dev/null || true
    truncate -s "-$((free * page))" filler
    MOCK_SCALE=2 run collect --range 100:129
    ((status != 0)) || break
    assert_status 1
    assert_matches 'No space left on device|Is the disk full'
    assert_equal "$(fingerprint)" "$before"
    rm filler
    case $output in
      *'nothing was measured'*) stages+=' before' ;;
      *'To continue: '*) stages+=' during' && MOCK_SCALE=2 bash -c "${output##*To continue: }" ;;
      *'Once there is room: '*) stages+=' after' && bash -c "${output##*Once there is room: }" ;;
      *) fail 'the message gives no way to go on' ;;
    esac
    [[ $stages == *before ]] || assert_whole_run 2 100 129 data/*.QuadroK620.*
    rm -r data
    cp -R "$BATS_TEST_TMPDIR/clean" data
    free=$((free + 2))
  done
  assert_whole_run 2 100 129 data/*.QuadroK620.*
  assert_equal "$(tr ' ' '\n' <<<"$stages" | uniq | paste -s -d ' ')" ' before during after'
}

# Root may write anywhere, unless it gives that power up.
collect_without_privilege() {
  if ((EUID == 0)); then
    setpriv --bounding-set=-dac_override --inh-caps=-dac_override "$COLLECT" --data data "$@"
  else
    collect "$@"
  fi
}

@test "a read-only data or log folder is found before measuring" {
  ((EUID != 0)) || setpriv --bounding-set=-dac_override true || skip 'root cannot give up its privilege here'
  collect --range 10:12
  local before folder && before=$(fingerprint)
  rm calls
  for folder in data data/logs; do
    chmod a-w $folder
    run collect_without_privilege --range 10:12
    assert_status 1
    assert_contains "cannot write in $folder: Permission denied"
    assert_equal "$(fingerprint)" "$before"
    [[ ! -e calls ]]
    chmod u+w $folder
  done
}

@test "a read-only file system is found before measuring, by root too" {
  mkdir data
  unshare --map-root-user --mount mount -t tmpfs tmpfs data || skip 'no disk can be mounted here'
  # shellcheck disable=SC2016 # expanded by the inner shell
  run unshare --map-root-user --mount sh -c 'mount -t tmpfs -o ro tmpfs data && exec "$0" --data data' "$COLLECT"
  assert_status 1
  assert_contains 'Read-only file system'
  [[ ! -e calls ]]
}

@test "files and logs are as readable as the umask allows, for a shared folder" {
  umask 027
  collect --range 10
  assert_equal "$(find data -type f ! -perm 640)" ''
}
