#!/usr/bin/env bats
# collect_data.sh --slurm, against a real slurmctld and slurmd.

load ../helpers
load ../cli/collect_helpers
load collect_servers

setup_file() {
  local tool
  for tool in slurmctld slurmd srun munged; do command -v "$tool" >/dev/null || return 0; done
  if ((EUID == 0)) && start_private_network; then start_slurm; fi
}

teardown_file() { stop_servers; }

setup() {
  [[ -e $LAB/slurmd.log ]] || skip 'Slurm is not installed, or cannot start without root and a private network'
  use_mock_gpu
  PATH=$LAB/clients:$PATH
  # The mock becomes the GPU that Slurm gave to the job.
  cat >bin/settings <<'END'
if [[ ${SLURM_JOB_ID:-} ]]; then
  echo "$SLURM_JOB_ID $SLURM_NTASKS ${CUDA_VISIBLE_DEVICES:-none}" >>"$MOCK_CALLS.jobs"
  case ${CUDA_VISIBLE_DEVICES:-} in
    0) ;;
    1) MOCK_GPU=${SECOND_GPU:-Quadro P400} MOCK_DEVICE=QuadroP400 MOCK_SCALE=2 ;;
    *) MOCK_GPU=none ;;
  esac
fi
END
}

teardown() {
  stop_collector
  if [[ -e $LAB/slurmd.log ]]; then
    scancel --partition=teaching
    scontrol update PartitionName=short State=INACTIVE
    eventually queue_is_empty
  fi
}

queue_is_empty() {
  [[ -z $(squeue --noheader) ]]
}

# jobs_are STATE COUNT
jobs_are() {
  (($(squeue --noheader --states="$1" | wc -l) == $2))
}

@test "each GPU type that sinfo lists gets one job of one task, with a whole sweep on its own GPU" {
  SLURM_NTASKS=2 run collect --slurm
  assert_whole_run 1 1580 1620 data/{Global,Shared}.QuadroK620.{08,16,32}
  assert_whole_run 2 1580 1620 data/{Global,Shared}.QuadroP400.{08,16,32}
  assert_equal "$(sort -u calls.jobs | cut -d ' ' -f 2- | sort | paste -s -d ,)" '1 0,1 1'
  assert_equal "$(grep -c -- '--device 0 --csv' calls)" 6
  assert_matches '^\[P400\] \[246/246\]'
  assert_matches '^k620 +ok +Quadro K620, 6 files'
  assert_matches '^k2000 +failed .*down or drained'
  assert_status 1
}

@test "named types and a partition choose the jobs" {
  run collect --slurm P400 --partition teaching --range 10:12
  assert_status 0
  assert_equal "$(data_files)" "$(six_files QuadroP400)"
}

@test "a type in the wrong case is refused with the right names, and the other type still runs" {
  run collect --slurm p400,k620 --range 10:12
  assert_status 1
  assert_matches '^p400 +failed .*Case matters.*P400'
  assert_equal "$(data_files)" "$(six_files QuadroK620)"
}

@test "a partition that is unknown or has no GPUs starts no job" {
  run collect --slurm --partition absent
  assert_status 2
  assert_contains 'no partition named absent'
  run collect --slurm --partition plain
  assert_status 1
  assert_contains 'no GPUs in plain'
}

@test "a node whose GPU is missing fails, and does not fall back on the emulator" {
  SECOND_GPU=none run collect --slurm k620,P400 --range 10:12
  assert_status 1
  assert_matches '^P400 +failed .*no NVIDIA GPU'
  assert_equal "$(data_files)" "$(six_files QuadroK620)"
}

@test "with --device cpu the real executables run in each job, labelled by type" {
  MATMUL_BIN=$ROOT run collect --slurm k620,P400 --device cpu --range 7:9 --blocks 8 --kernels shared
  assert_status 0
  assert_equal "$(data_files)" 'Shared.CPU-P400.08 Shared.CPU-k620.08'
}

@test "a node that does not share the executables gets them through srun" {
  rm bin/*
  cp "$ROOT/matmul08" bin
  in_lab mount -t tmpfs tmpfs "$PWD/bin"
  run collect --slurm k620 --device cpu --range 7:9 --blocks 8 --kernels shared
  in_lab umount "$PWD/bin"
  assert_status 0
  assert_contains 'temporary copy'
  assert_equal "$(data_files)" Shared.CPU-k620.08
}

@test "jobs run at once, Ctrl-C ends them, and --resume finishes them on the same node" {
  MOCK_AT=16:11 MOCK_DO=hang start_collector --slurm k620,P400 --range 10:12
  eventually lines_match 2 ' 8/18' output
  jobs_are RUNNING 2
  signal_group INT
  wait_for_collector
  assert_status 1
  assert_matches '^P400 +failed +interrupted'
  eventually queue_is_empty
  eventually no_mock_is_running

  run collect --slurm k620,P400 --range 10:12 --resume
  assert_status 0
  assert_equal "$(grep -c '8 points are kept' <<<"$output")" 2
  assert_whole_run 2 10 12 data/{Global,Shared}.QuadroP400.{08,16,32}
  scontrol show job "$(tail -n 1 calls.jobs | cut -d ' ' -f 1)" | grep -q ReqNodeList=node1
}

@test "a job that waits in the queue says so, and stopping the collector withdraws it" {
  srun --partition=teaching --gres=gpu:k620:1 sleep 300 >/dev/null 2>&1 3>&- &
  eventually jobs_are RUNNING 1
  start_collector --slurm k620 --range 10:12
  eventually lines_match 1 '^\[k620\] srun: job .* queued' output
  signal_collector TERM
  wait_for_collector
  assert_status 1
  eventually jobs_are PENDING 0
  jobs_are RUNNING 1
}

@test "a job that Slurm cancels is a failure with Slurm's reason" {
  MOCK_AT=16:11 MOCK_DO=hang start_collector --slurm k620 --range 10:12
  eventually lines_match 1 ' 8/18' output
  scancel --name=matmul-k620
  wait_for_collector
  assert_status 1
  assert_matches '^k620 +failed .*(CANCELLED|signal TERM|Terminated|connection was lost)'
  assert_equal "$(grep -c ',ok,' data/logs/*.log)" 8
}

@test "inside an allocation each type still gets a new job, with its own GPU" {
  # shellcheck disable=SC2016 # expanded in the job
  run srun --partition=teaching --cpus-per-task=2 --chdir="$PWD" env PATH="${PATH//"$LAB/clients:"/}" \
    bash -c 'echo "$SLURM_JOB_ID" >outer && exec "$0" --data data --slurm k620,P400 --range 10:12' "$COLLECT"
  assert_status 0
  assert_contains 'inside a Slurm job'
  assert_whole_run 2 10 12 data/{Global,Shared}.QuadroP400.{08,16,32}
  assert_equal "$(cut -d ' ' -f 1 calls.jobs | grep -vxFf outer | sort -u | wc -l)" 2
}

@test "under EnforcePartLimits=ALL a partition that refuses the job is left out" {
  scontrol update PartitionName=short State=UP
  SLURM_TIMELIMIT=5 run collect --slurm k620 --range 10:12
  assert_status 0
  assert_contains 'accept the job: teaching'
  SLURM_TIMELIMIT=5 run collect --slurm k620 --partition short --range 10:12
  assert_status 1
  assert_matches '^k620 +failed .*time limit'
}
