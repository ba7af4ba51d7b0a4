#!/usr/bin/env bats
# collect_data.sh on one machine: signals, odd names and folders, building, and resuming.
# shellcheck disable=SC2016,SC2030,SC2031 # texts with $ are data; each test has its own environment

load ../helpers
load ../cli/collect_helpers

setup() { use_mock_gpu; }
teardown() { stop_collector; }

@test "any label or GPU name stays text: never a command, never a path" {
  local pieces=('$(touch ran)' '`touch ran`' ';touch ran' ../ / "'" '"' "\\" '%s' '*' ' ' é - a 7 '<' '&') text i
  RANDOM=4
  for i in {1..12}; do
    text=x
    for _ in 1 2 3 4; do text+=${pieces[RANDOM % ${#pieces[@]}]}; done
    text+=y
    MOCK_GPU=$text MOCK_DEVICE=$text collect --data "data/$i" --range 10 --blocks 8 --kernels global --label "$text"
    [[ $(data_files "data/$i") =~ ^Global\.[A-Za-z0-9-]+\.08$ ]]
    assert_equal "$(header_value label "data/$i"/Global.*)" "$text"
    assert_equal "$(header_value gpu "data/$i"/Global.*)" "$text"
  done
  assert_equal "$(echo *)" 'bin calls data'
}

@test "the closing gnuplot command can be pasted, whatever the folder is called" {
  skip_without gnuplot
  local folder
  for folder in data 'my data' "<it's \"\$HOME\" \`touch ran\`!" -dash; do
    run "$COLLECT" --range 10:14 --data "$folder"
    assert_status 0
    run bash -c "${lines[-1]}"
    assert_status 0
    assert_contains Shared.QuadroK620.32
    refute_contains warning
  done
  [[ ! -e ran ]]
}

@test "a decimal-comma locale changes nothing" {
  [[ $(LC_ALL=de_DE.UTF-8 locale decimal_point 2>/dev/null) == , ]] || skip 'there is no de_DE.UTF-8 locale'
  LC_ALL=de_DE.UTF-8 MOCK_AT=16:12 MOCK_DO=fail run collect --range 10:14
  LC_ALL=de_DE.UTF-8 run collect --range 10:14 --resume
  assert_contains '14 points are kept'
  assert_whole_run 1 10 14 data/*.QuadroK620.*
}

@test "it builds once, works from any folder and through a link, and writes to the project's data" {
  mkdir elsewhere
  copy_collector 'the lab'
  printf 'all:\n\techo built >>builds && cp ../bin/matmul* .\n' >'the lab/Makefile'
  ln -s '../the lab/collect_data.sh' elsewhere/link
  (cd elsewhere && MATMUL_BIN='' ./link --range 10)
  assert_equal "$(cat 'the lab/builds')" built
  assert_equal "$(data_files 'the lab/data')" "$(six_files QuadroK620)"

  printf 'all:\n\tfalse\n' >'the lab/Makefile'
  MATMUL_BIN='' run elsewhere/link --range 10
  assert_status 1
  assert_contains 'the build failed'
}

@test "a sweep in a Slurm job is built first, and is brought to one clock too" {
  copy_collector lab
  mkdir cluster
  printf '#!/bin/sh\necho teaching up idle gpu:k620:1\n' >cluster/sinfo
  printf '#!/usr/bin/env bash\nexec "${@: -3}"\n' >cluster/srun
  chmod +x cluster/*
  printf 'all:\n\tcp ../bin/matmul* .\n' >lab/Makefile
  PATH=$PWD/cluster:$PATH MATMUL_BIN='' MOCK_PACES='1.0e-04 1.3e-04' run lab/collect_data.sh --slurm --range 10:12
  assert_status 0
  assert_equal "$(work_done)" 'matmul08 10:12,matmul16 10:12,matmul32 10:12,matmul08 10:12'
  assert_whole_run 1 10 12 lab/data/*.QuadroK620.*
}

@test "Ctrl-C, TERM and a closed terminal stop the executable, exit 1 and keep the log" {
  local signal
  for signal in INT TERM HUP; do
    MOCK_AT=16:11 MOCK_DO=hang start_collector --range 10:12
    eventually lines_match 1 '8/18' output
    if [[ $signal == TERM ]]; then signal_collector TERM; else signal_group $signal; fi
    wait_for_collector
    assert_status 1
    assert_contains '--range 10:12 --resume'
    refute_contains Terminated
    eventually no_mock_is_running
    assert_equal "$(ls -A data)" logs
    assert_equal "$(grep -c ',ok,' "$(newest_log)")" 8
    rm output
  done
}

@test "replacing another host's files says so, and repeating one's own run does not" {
  HOSTNAME=bench7 collect --range 10:12
  MOCK_SCALE=2 run collect --range 10:12
  assert_contains 'Replaced the files of host bench7'
  MOCK_SCALE=3 run collect --range 10:12
  refute_contains Replaced
  assert_whole_run 3 10 12 data/*.QuadroK620.*
  assert_equal "$(find data/logs -type f | wc -l)" 3
}

@test "a run can be interrupted and resumed again and again" {
  interrupt_at 8:12 --range 10:19 --kernels global,tuned
  interrupt_at 8:16 --range 10:19 --kernels global,tuned --resume
  interrupt_at 32:19 --range 10:19 --kernels global,tuned --resume
  collect --range 10:19 --kernels global,tuned --resume
  assert_equal "$(work_done)" 'matmul32 19:19 --pace 1.000000e-04'
  assert_whole_run 1 10 19 data/Global.* data/Tuned.QuadroK620.auto
}

@test "--resume refuses once a kernel's source has been edited" {
  copy_collector lab
  mkdir lab/kernels
  echo '// first try' >lab/kernels/yours.cu
  COLLECT=lab/collect_data.sh interrupt_at 16:11 --range 10:12
  echo '// second try' >lab/kernels/yours.cu
  COLLECT=lab/collect_data.sh run collect --range 10:12 --resume
  assert_status 2
  assert_contains "a kernel's source has been edited"
}

@test "the real emulator resumes a log that was cut short" {
  export MATMUL_BIN=$ROOT
  collect --device cpu --range 7:12 --blocks 8
  local log && log=$(newest_log)
  grep '^[789] ' data/Shared.CPU.08 >kept
  sed '/^shared,CPU,8,float,9,/q' "$log" >cut.log
  mv cut.log "$log"
  rm data/*.CPU.08
  run collect --device cpu --range 7:12 --blocks 8 --resume
  assert_status 0
  assert_contains '6 points are kept'
  assert_equal "$(grep '^[789] ' data/Shared.CPU.08)" "$(cat kept)"
  assert_equal "$(grep -c '^[0-9]' data/Shared.CPU.08)" 6
}

@test "--resume finds the matching run among later ones, and never another host's" {
  interrupt_at 32:11 --range 10:12
  interrupt_at 8:11 --range 10:12 --type int
  HOSTNAME=bench7 interrupt_at 32:12 --range 10:12
  collect --range 10:12 --resume
  assert_equal "$(work_done)" 'matmul32 11:12 --pace 1.000000e-04'
}

@test "--resume passes over an interrupted run that a later one has made good" {
  interrupt_at 8:11 --range 10:12
  collect --range 10:12
  run collect --range 20:22 --resume
  assert_status 0
  assert_contains 'starts from the beginning'
}

@test "a sweep goes on when its terminal is closed early" {
  MOCK_DELAY=0.05 collect --range 10:12 | head -n 1 || true
  assert_whole_run 1 10 12 data/*.QuadroK620.*
}

@test "a TMPDIR that cannot be written changes nothing" {
  TMPDIR=$PWD/absent collect --range 10:12
  TMPDIR=$PWD/absent collect --split data/logs/*.log --data again
  diff -r -x logs data again
}

@test "a second account collects from a built checkout that it cannot write" {
  ((EUID == 0)) || skip 'only root can become another account'
  local as_student=(setpriv --reuid=65534 --regid=65534 --clear-groups) folder
  "${as_student[@]}" test -r "$COLLECT" || skip 'other accounts cannot read this checkout'
  folder=$(mktemp -d /tmp/collect.XXXXXX) && chown 65534 "$folder" && cd "$folder"
  MATMUL_BIN='' run "${as_student[@]}" "$COLLECT" --data data --device cpu --range 7:8
  local written && written=$(data_files)
  cd / && rm -r "$folder"
  assert_status 0
  assert_equal "$written" "$(six_files CPU)"
}
