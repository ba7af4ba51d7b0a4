#!/usr/bin/env bats
# collect_data.sh --hosts, against a real sshd.
# shellcheck disable=SC2016 # texts with $ are data

load ../helpers
load ../cli/collect_helpers
load collect_servers

setup_file() { start_sshd_if_possible; }

teardown_file() { stop_servers; }

setup() {
  skip_without_sshd
  use_mock_gpu
  PATH=$LAB/clients:$PATH
  mkdir remote_tmp
  rm -f "$LAB"/*.rc
  local host
  for host in lab1 lab2 lab3; do
    on_host $host "export MOCK_CALLS='$MOCK_CALLS' TMPDIR='$PWD/remote_tmp' HOSTNAME=$host"
  done
}

teardown() {
  stop_collector
  stop_jump_host
}

# on_host HOST LINE: the host runs this line at each login.
on_host() {
  echo "$2" >>"$LAB/$1.rc"
}

# Gives HOST its own empty disk where the executables are, as a machine with another home has.
unshare_home() {
  printf '#!/bin/sh\nmount -t tmpfs tmpfs "%s" && %s && exec sh "$@"\n' "$MATMUL_BIN" "${2:-true}" >"$1.sh"
  on_host "$1" "shell='unshare --map-root-user --mount sh $PWD/$1.sh'"
}

@test "each host's files carry its name and its own GPU, and a shared home needs no copy" {
  on_host lab2 'export MOCK_GPU="Quadro P400" MOCK_DEVICE=QuadroP400 MOCK_SCALE=2'
  run collect --hosts "lab1,$(id -un)@lab2.example"
  assert_status 0
  assert_whole_run 1 1580 1620 data/{Global,Shared}.QuadroK620-lab1.{08,16,32}
  assert_whole_run 2 1580 1620 data/{Global,Shared}.QuadroP400-lab2-example.{08,16,32}
  assert_equal "$(header_value host data/Global.QuadroP400-lab2-example.08)" lab2
  assert_matches '^\[lab1\] \[246/246\] Shared'
  assert_matches '^lab1 +ok +Quadro K620, 6 files'
  assert_contains '2 of 2 succeeded'
  refute_contains 'temporary copy'
  assert_equal "$(find data -name '.*')" ''
}

@test "a host without the shared home, or with another build there, gets a copy that is then removed" {
  unshare_home lab1
  unshare_home lab2 "for block in 08 16 32; do cp /bin/false '$MATMUL_BIN/matmul'\$block; done"
  run collect --hosts lab1,lab2 --range 10:12
  assert_status 0
  assert_equal "$(grep -c 'temporary copy' <<<"$output")" 2
  assert_whole_run 1 10 12 data/{Global,Shared}.QuadroK620-lab{1,2}.{08,16,32}
  assert_equal "$(ls -A remote_tmp)" ''
}

@test "the real executables survive the copy and run there" {
  rm bin/*
  cp "$ROOT/matmul08" bin
  unshare_home lab1
  run collect --hosts lab1 --device cpu --range 7:9 --blocks 8
  assert_status 0
  assert_contains 'temporary copy'
  assert_equal "$(data_files)" 'Global.CPU-lab1.08 Shared.CPU-lab1.08'
}

@test "the table says why each host failed, and the good host's results are kept" {
  on_host lab2 'export MOCK_GPU=none'
  on_host lab3 'export MOCK_AT=16:11 MOCK_DO=wrong'
  run collect --hosts down,lab1,lab2,lab3,keyless --range 10:12
  assert_status 1
  assert_equal "$(data_files)" "$(six_files QuadroK620-lab1)"
  assert_matches '^down +failed .*Connection refused'
  assert_matches '^lab1 +ok'
  assert_matches '^lab2 +failed .*no NVIDIA GPU'
  assert_matches '^lab3 +failed .*never written'
  assert_matches '^keyless +failed .*Permission denied'
  assert_contains '1 of 5 succeeded'
}

@test "a host with no GPU succeeds when --device cpu is asked for" {
  on_host lab1 'export MOCK_GPU=none'
  collect --hosts lab1 --device cpu
  assert_whole_run 1 44 84 data/{Global,Shared}.CPU-lab1.{08,16,32}
}

@test "--resume finishes the hosts that failed and measures nothing on the others" {
  cp "$LAB/lab2.rc" healthy.rc
  on_host lab2 'export MOCK_AT=32:12 MOCK_DO=crash'
  run collect --hosts lab1,lab2 --range 10:12
  cp healthy.rc "$LAB/lab2.rc"
  rm calls
  run collect --hosts lab1,lab2,lab3 --range 10:12 --resume
  assert_status 0
  assert_matches '^\[lab1\] This run is already complete'
  assert_matches '^\[lab2\] Resuming .* 16 points are kept'
  assert_equal "$(grep -c -- --live calls)" 4
  assert_whole_run 1 10 12 data/{Global,Shared}.QuadroK620-lab{1,2,3}.{08,16,32}
}

@test "hosts work at once, and Ctrl-C stops them all but keeps what is finished" {
  on_host lab1 'export MOCK_AT=8:11 MOCK_DO=hang'
  on_host lab2 'export MOCK_AT=8:11 MOCK_DO=hang'
  unshare_home lab2
  start_collector --hosts lab1,lab2,lab3 --range 10:12
  eventually lines_match 3 ' 2/18' output
  eventually lines_match 6 Wrote output
  run ! no_mock_is_running
  signal_group INT
  wait_for_collector
  assert_status 1
  assert_matches '^lab1 +failed +interrupted'
  assert_matches '^lab2 +failed +interrupted'
  eventually no_mock_is_running
  eventually rmdir remote_tmp
  assert_equal "$(data_files)" "$(six_files QuadroK620-lab3)"
}

@test "remote work stops even after kill -9, of the collector alone or of ssh too" {
  on_host lab1 'export MOCK_AT=8:11 MOCK_DO=hang'
  local send
  for send in signal_group signal_collector; do
    : >output
    start_collector --hosts lab1 --range 10:12
    eventually lines_match 1 ' 2/18' output
    $send KILL
    eventually no_mock_is_running
  done
}

@test "a connection that drops is a failure that keeps its log" {
  on_host lab1 'export MOCK_AT=8:11 MOCK_DO=hang; echo $PPID >'"'$PWD/session.pid'"
  start_collector --hosts lab1 --range 10:12
  eventually lines_match 1 ' 2/18' output
  kill -KILL "$(<session.pid)"
  wait_for_collector
  assert_status 1
  assert_matches '^lab1 +failed +the connection was lost'
  assert_equal "$(grep -c ',ok,' data/logs/*.log)" 2
  eventually no_mock_is_running
}

@test "spaces and quotes in labels and folders arrive whole, past a chatty login with a bare PATH" {
  make_mock_executables "$PWD/it's a \$(touch ran) lab"
  on_host lab1 'printf "Welcome!\nno newline"; PATH=/usr/bin:/bin; cd "$TMPDIR"'
  MATMUL_BIN="$PWD/it's a \$(touch ran) lab" run collect --hosts lab1 --range 10 --label "a 'b'; touch ran" --data 'my data'
  assert_status 0
  refute_contains 'temporary copy'
  assert_equal "$(header_value label 'my data'/Global.*.08)" "a 'b'; touch ran-lab1"
  assert_equal "$(find . -name ran)" ''
}

@test "a login shell of tcsh works" {
  skip_without tcsh
  on_host lab1 'shell=tcsh'
  collect --hosts lab1 --range 10:12
  assert_whole_run 1 10 12 data/*.QuadroK620-lab1.*
}

@test "the collector leaves a calling loop's input alone" {
  local host
  printf 'lab1\nlab2\n' | while read -r host; do
    collect --hosts "$host" --range 10 --blocks 8 --kernels global
  done
  assert_equal "$(data_files)" 'Global.QuadroK620-lab1.08 Global.QuadroK620-lab2.08'
}

@test "a mistyped kernel is bad usage before any host is called" {
  run collect --hosts down --kernels globel
  assert_status 2
  refute_contains refused
}

@test "twenty hosts behind one jump host stay within sshd's default MaxStartups" {
  start_jump_host 10
  run collect --hosts "$(echo behind{1..20} | tr ' ' ,)" --range 10 --blocks 8
  assert_status 0
  assert_contains '20 of 20 succeeded'
  run ! grep -i 'drop\|throttl' "$LAB/gate.log"
}

@test "a login that a busy jump host drops is tried again" {
  start_jump_host 1
  run collect --hosts behind1,behind2 --range 10 --blocks 8
  assert_status 0
  grep -qi 'drop\|throttl' "$LAB/gate.log"
}
