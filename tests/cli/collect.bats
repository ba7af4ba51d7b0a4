#!/usr/bin/env bats
# collect_data.sh on one machine: the sweep, its log, and the files and their names.
# shellcheck disable=SC2016,SC2030,SC2031 # texts with $ are data; each test has its own environment

load ../helpers
load collect_helpers

setup() { use_mock_gpu; }
teardown() { stop_collector; }

@test "with no options it sweeps 1580 to 1620 into six files, and shows every point" {
  run collect
  assert_status 0
  assert_equal "$(data_files)" "$(six_files QuadroK620)"
  assert_whole_run 1 1580 1620 data/*.QuadroK620.*
  assert_matches '^\[246/246\] Shared +block 32 +n = 1620 +4.251528e-03 s'
  assert_equal "$(grep -c ',ok,' data/logs/QuadroK620.*.log)" 246
  assert_equal "$(find data -name '.*')" ''
}

@test "a sweep starts each executable once, after one --describe" {
  collect
  assert_equal "$(cut -d ' ' -f 2,3 calls | paste -s -d ,)" \
    'matmul08 --describe,matmul08 1580:1620,matmul16 1580:1620,matmul32 1580:1620'
}

@test "a data file's header names the machine and the settings, and the reader takes it as it is" {
  collect --range 10:14:2 --blocks 8 --label 'bench 3' --type double --pad 32 --cold
  local file=data/Global.QuadroK620-bench-3-double-pad32-cold.08
  assert_equal "$(grep '^#' $file | grep -v date)" "# format: 1
# kernel: global
# block: 8
# gpu: Quadro K620
# emulated: no
# multiprocessors: 3
# capability: 5.0
# host: $HOSTNAME
# driver: 12.2
# toolkit: 12.0
# revision: mock
# label: bench 3
# type: double
# pad: 32
# cold: yes
# range: 10:14:2
# columns: n seconds spread samples gflops error status"
  # The reader works GFLOP/s out afresh, and the mock's is made up.
  assert_equal "$("$ROOT/scripts/read_data.sh" $file | cut -d ' ' -f 1-4,6-)" "$(cut -d ' ' -f 1-4,6- $file)"
  assert_equal "$(grep -v '^#' $file | cut -d ' ' -f 1 | paste -s -d ' ')" '10 12 14'
  grep -q -- '10:14:2 --kernels global,shared --type double --pad 32 --cold ' calls
}

@test "with no GPU it says so and sweeps 44 to 84 under the name CPU" {
  MOCK_GPU=none run collect
  assert_status 0
  assert_contains 'CPU emulator'
  assert_whole_run 1 44 84 data/*.CPU.*
  assert_equal "$(header_value emulated data/Global.CPU.16)" yes
}

@test "a kernel that picks its own tiles is swept once, and one that cannot run is left out" {
  run collect --range 10:11 --kernels shared,tuned,tensor --blocks 32,16
  assert_status 0
  assert_contains 'tensor is left out'
  assert_equal "$(data_files)" 'Shared.QuadroK620.16 Shared.QuadroK620.32 Tuned.QuadroK620.auto'
  assert_equal "$(grep -c '^tuned,' data/logs/*.log)" 2
}

@test "when only such kernels are asked for, one executable runs" {
  collect --range 10:11 --kernels tuned,cublas
  assert_equal "$(data_files)" 'Cublas.QuadroK620.auto Tuned.QuadroK620.auto'
  assert_equal "$(grep -c -- --live calls)" 1
}

@test "a point that is measured again keeps its last row, and noisy points are counted" {
  MOCK_AT=16:11 MOCK_DO=revise run collect --range 10:12
  assert_status 0
  assert_contains '1 of the points stayed unsteady'
  assert_equal "$(grep -v '^#' data/Global.QuadroK620.16 | cut -d ' ' -f 1,7 | paste -s -d ,)" \
    '10 ok,11 noisy,12 ok'
}

@test "when the card throttles and stays so, the earlier executables run again and no point is noisy" {
  MOCK_PACES='1.0e-04 1.1e-04 1.3e-04' run collect --range 10:12
  assert_status 0
  assert_contains 'measured again'
  assert_equal "$(work_done)" 'matmul08 10:12,matmul16 10:12,matmul32 10:12,matmul08 10:12,matmul16 10:12'
  assert_whole_run 1 10 12 data/*.QuadroK620.*
}

@test "curves that cannot be brought to the clock of the others are noisy, in the log too" {
  MOCK_PACES='1.0e-04 1.0e-04 1.3e-04 1.5e-04 1.7e-04 1.9e-04 2.1e-04 2.3e-04 2.5e-04 2.7e-04 2.9e-04 3.1e-04' \
    run collect --range 10:12
  assert_status 0
  assert_equal "$(grep -l ' noisy$' data/*.*.* | paste -s -d ' ')" 'data/Global.QuadroK620.32 data/Shared.QuadroK620.32'
  assert_equal "$(grep '^global,QuadroK620,8,float,10,' data/logs/*.log | tail -n 1 | cut -d , -f 13-)" ok,1.0e-04
  "$COLLECT" --split data/logs/*.log --data again
  diff -r -x logs data again
}

@test "a sweep that is interrupted while measuring again can be resumed" {
  MOCK_PACES='1.0e-04 1.3e-04' collect --range 10:12
  local log && log=$(newest_log)
  head -n -4 "$log" >cut.log && mv cut.log "$log"
  rm calls data/*.*.*
  MOCK_PACE=1.3e-04 collect --range 10:12 --resume
  assert_equal "$(work_done)" 'matmul08 12:12 --pace 1.3e-04'
  assert_whole_run 1 10 12 data/*.QuadroK620.*
}

@test "replacing another range says so, and the command that it gives brings the files back" {
  collect --range 10:12
  local before && before=$(fingerprint)
  run collect --range 20:22
  assert_contains "Replaced the files of host $HOSTNAME, range 10:12"
  bash -c "$(sed -n 's/.*To bring them back: //p' <<<"$output")"
  assert_equal "$(fingerprint)" "$before"
}

@test "a file that no log can bring back is kept when it is replaced" {
  mkdir data
  printf '1580 0.031\n1581 0.032\n' | tee old >data/Global.QuadroK620.16
  run collect --range 10
  assert_status 0
  cmp old "$(sed -n 's/.*It is kept as //p' <<<"$output")"
}

@test "a failed run exits 1, keeps its log, and leaves the old data files untouched" {
  collect --range 10:12
  local before fault && before=$(fingerprint)
  for fault in 'wrong:never written' 'fail:fell off the bus' 'crash:signal KILL' 'skip:no row for global.32 at size 11'; do
    MOCK_SCALE=2 MOCK_AT=32:11 MOCK_DO=${fault%%:*} run collect --range 10:12
    assert_status 1
    assert_matches "^collect_data.sh: .*${fault#*:}"
    refute_contains ': line '
    assert_equal "$(fingerprint)" "$before"
    grep -q '^shared,QuadroK620,32,float,10,' "$(sed -n 's/.*What was measured is in //p' <<<"$output")"
  done
}

@test "a missing executable is found before measuring" {
  rm bin/matmul32
  run collect
  assert_status 1
  assert_contains 'matmul32 is missing'
  [[ ! -e calls ]]
}

@test "a GPU that was asked for and is not there is a failure, not a fall-back" {
  MOCK_GPU=none run collect --device 0
  assert_status 1
  assert_contains 'no NVIDIA GPU'
  assert_equal "$(find data -type f)" ''
}

@test "the real executables give six readable files on the emulator" {
  MATMUL_BIN=$ROOT run collect --device cpu --range 7:9
  assert_status 0
  assert_equal "$(data_files)" "$(six_files CPU)"
  run "$ROOT/scripts/read_data.sh" data/Shared.CPU.08
  assert_contains '# emulated: yes'
  assert_matches '^9 [0-9.e-]+ .* ok$'
}

@test "the real executables' refusals reach the user as bad usage" {
  MATMUL_BIN=$ROOT run collect --device cpu --kernels globel
  assert_status 2
  assert_contains globel
  MATMUL_BIN=$ROOT run collect --device cpu --range 1580:1620
  [[ $status -ne 0 ]]
  assert_contains 'nothing was measured'
  assert_equal "$(find data -type f)" ''
}

@test "--help names every option" {
  run "$COLLECT" --help
  assert_status 0
  local option
  for option in range blocks data label resume split hosts slurm partition kernels type device pad cold fill slice; do
    assert_contains "--$option"
  done
}

@test "an unknown kernel is bad usage" {
  run collect --kernels globel
  assert_status 2
  assert_contains '"globel" is not a kernel'
}

@test "--resume measures only the missing points, at the earlier pace, and leaves the old log alone" {
  interrupt_at 16:13 --range 10:19
  cp data/logs/*.log before.log
  local old_log && old_log=$(newest_log)
  run collect --range 10:19 --resume
  assert_status 0
  assert_contains '26 points are kept'
  assert_equal "$(work_done)" 'matmul16 13:19 --pace 1.000000e-04,matmul32 10:19'
  assert_whole_run 1 10 19 data/*.QuadroK620.*
  cmp before.log "$old_log"
}

@test "--resume with nothing to resume starts afresh, and after a complete run measures nothing" {
  run collect --range 10:12 --resume
  assert_status 0
  assert_contains 'starts from the beginning'
  rm calls data/Global.*
  run collect --range 10:12 --resume
  assert_contains 'already complete'
  assert_equal "$(work_done)" ''
  assert_equal "$(data_files)" "$(six_files QuadroK620)"
}

@test "--split rebuilds the same bytes with no executables, from a log saved on Windows too" {
  collect --range 10:19 --kernels global,tuned --label 'José 3' --fill ones
  rm -r bin
  "$COLLECT" --split data/logs/*.log --data again
  diff -r -x logs data again
  { printf '\357\273\277' && sed 's/$/ \r/' data/logs/*.log; } >'windows=1.txt'
  "$COLLECT" --split 'windows=1.txt' --data windows
  diff -r -x logs data windows
}

@test "bad usage and labels that would share a name are refused before anything runs" {
  run collect --range 1620:1580
  assert_status 2
  assert_contains 'collect_data.sh: --range: 1620:1580 runs backwards'
  [[ ! -e calls && ! -e data ]]
  collect --range 10 --label 'a b'
  rm calls
  run collect --range 10 --label a.b
  assert_status 1
  assert_contains 'whose label is "a b" and not "a.b"'
  run ! grep -q -- --live calls
}

@test "--split keeps each of many logs, and a bad one stops no other" {
  HOSTNAME=ann collect --range 10:12 --data ann
  HOSTNAME=bob MOCK_SCALE=2 collect --range 10:12 --data bob
  run collect --split ann/logs/*.log absent.log bob/logs/*.log --label class
  assert_status 1
  assert_contains 'cannot read the log absent.log'
  assert_whole_run 1 10 12 data/{Global,Shared}.QuadroK620-class.{08,16,32}
  assert_whole_run 2 10 12 data/{Global,Shared}.QuadroK620-class-bob.{08,16,32}
}

@test "the logs and files that it writes, through a failure and a resumption, are format 1" {
  failed_and_resumed "$COLLECT" | diff "$ROOT/tests/released/collect.txt" -
}

@test "a slice is named as one, with the number that the driver gave, and never resumes the whole card" {
  collect --range 10:12 --slice 03 --label a --type int
  local file=data/Shared.QuadroK620-slice3-a-int.32
  assert_equal "$(grep -E '^# (gpu|multiprocessors|slice):' $file)" '# gpu: Quadro K620, slice of 4 multiprocessors
# multiprocessors: 4
# slice: 3'
  assert_equal "$(grep -c -- '--slice 3' calls)" 4
  interrupt_at 16:11 --range 10:12
  run collect --range 10:12 --slice 2 --resume
  assert_status 2
  assert_contains 'slice was "" and is now "2"'
}
