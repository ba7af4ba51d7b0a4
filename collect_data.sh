#!/usr/bin/env bash
# Sweeps the matrix size with matmul08, matmul16 and matmul32, tees the results to a log and the
# terminal, and splits the log into one data file for each kernel and block size.
# See --help and docs/collecting.md.
#
# "step NAME" runs a piece of bookkeeping in build/matmul-lab (src/commands/collect.cpp).
set -euo pipefail # without pipefail, "| tee" would hide a failure

root=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
# shellcheck source=scripts/collect/setup.sh
source "$root/scripts/collect/setup.sh"

# run PROGRAM ARGUMENT...: for --hosts and --slurm, remote.sh replaces this one function.
run() {
  exec "$bin/$1" "${@:2}" 2>&1
}

# The whole experiment. By default the first turn of the loop runs:
#   matmul08 1580:1620 --kernels global,shared --type float --device 0 --csv --live
measure() {
  trap exit TERM
  for program in "${programs[@]}"; do
    [[ ${sizes[$program]:-} ]] || continue # a later turn, or --resume, may leave it nothing to do
    command="$program ${sizes[$program]} --kernels ${kernels[$program]} $settings --csv --live"
    echo "# run: $command"
    # shellcheck disable=SC2086 # the command is split into words on purpose
    run $command | step mark-notes || {
      echo "# failed: $program, status $?"
      return
    }
    echo "# finished: $program"
  done 2>/dev/null # Bash's own note of a crash: the log says it better
}

keep_and_show() {
  trap '' TERM # outlast an interruption, so that every point which you have seen is in the log
  tee --append --output-error=exit "$log" | step show "$log" "$logged" || fail "$full_disk"
}

sweep() {
  # The program that runs the kernels names the GPU, since nvidia-smi numbers GPUs differently.
  local description ending status=0
  description=$(run "${programs[0]}" --describe "${options[@]}") || status=$?

  # Writes the log's header, and sets log, sizes, kernels and settings.
  set_from open-log "$description" "$status" "$host" "$node" "$(checksum_of_kernels)"

  if [[ $finished == no ]]; then
    # A card's clock falls as it warms, so some sizes may need another turn at the clock of the rest.
    while ((${#sizes[@]} > 0)); do
      measure | keep_and_show || exit 1
      set_from next-turn "$log"
    done
    ending=$(step close-log "$log") # marks what is still at another clock as noisy
    echo "$ending" >>"$log" || fail "$full_disk"
    finished=yes
  fi

  # Writes data/Global.<GPU>.08 and the rest: size in column 1, seconds in column 2.
  step split "$log"
}

read_options "$@"
case $mode in
  local)
    build_executables
    start_job sweep
    wait_for_jobs
    ;;
  split)
    step split-given
    ;;
  hosts | slurm)
    # shellcheck source=scripts/collect/remote.sh
    source "$root/scripts/collect/remote.sh"
    sweep_every_target
    ;;
esac
