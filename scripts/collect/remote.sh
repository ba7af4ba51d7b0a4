# shellcheck shell=bash
# --hosts and --slurm: collect_data.sh's sweep, once for each target and all at once. Only "run"
# changes: it asks agent.sh on the other machine. Logs and data files are still written here.
# A remote shell is only ever given one fixed command; all else goes as data.

# shellcheck disable=SC2016 # expanded by the Bash at the far end
readonly agent_loader='IFS= read -r -d "" agent && eval "$agent"'
declare -A srun_options refusals # for each GPU type; matmul-lab sets these
to_agent='' last_words=''

# connect COMMAND...: the command, ssh or srun, starts a Bash that runs agent_loader.
connect() {
  local line input output
  host=''
  # In a group of its own, the carrier outlives an interruption and lets the agent tidy up.
  # The first read holds it back until its pipes are safely copied.
  set -m
  coproc carrier { read -r && exec "$@" 2>&1; }
  carrier_pid=$! input=${carrier[1]} output=${carrier[0]}
  set +m
  exec {to_agent}>&"$input" {from_agent}<&"$output" {input}>&- {output}<&-
  send printf '\n%s\0' "$(<"$root/scripts/collect/agent.sh")"

  # Login banners, "job queued" and connection errors come before the greeting.
  while IFS= read -r -u "$from_agent" line; do
    line=${line//[[:cntrl:]]/}
    if [[ $line =~ ^@ready\ (.*)\ (.*)$ ]]; then
      host=${BASH_REMATCH[1]} node=${BASH_REMATCH[2]}
      return
    elif [[ $line ]]; then
      warn "$line"
      last_words=$line
    fi
  done
  fail "${last_words:-$1 ended without a word.}"
}

# A failed write needs no report: the next read finds the connection closed, and the reason.
send() {
  ("$@") 2>/dev/null 1>&"$to_agent" || true
}

# Prints the agent's reply, and gives its status; 255, as ssh does, if the connection is lost.
reply() {
  local line
  while IFS= read -r -u "$from_agent" line; do
    if [[ $line =~ ^@done\ ([0-9]+) ]]; then return "${BASH_REMATCH[1]}"; fi
    printf '%s\n' "$line"
  done
  return 255
}

run() {
  send echo "run $*"
  reply
}

# Closing its input makes the agent stop its work and tidy up. A carrier that has no agent yet
# (a queued job, a silent host), or that goes quiet without ending, is told to stop.
disconnect() {
  [[ $to_agent ]] || return 0
  exec {to_agent}>&-
  to_agent=''
  { [[ $host ]] && timeout 5 cat <&"$from_agent" >/dev/null; } || kill "$carrier_pid" 2>/dev/null || true
  exec {from_agent}<&-
  wait "$carrier_pid" 2>/dev/null || true
}

# Uses the executables in place if the far end sees the same ones, and else sends copies.
provide_executables() {
  local program source complaint
  send printf 'look %s %s\n%s\n' "$checksum" "${programs[*]}" "$bin"
  if reply >/dev/null; then return; fi

  echo "[$COLLECT_TARGET] This machine does not share the executables, so it gets a temporary copy."
  for program in "${programs[@]}"; do
    # Size and bytes come from one open file, since a build may replace it at any moment.
    exec {source}<"$bin/$program"
    send echo "take $program $(wc -c <"/dev/fd/$source")"
    send cat <&"$source"
    exec {source}<&-
    complaint=$(reply) || fail "could not copy $program to its TMPDIR. ${complaint//[[:cntrl:]]/ }"
  done
}

connect_to_host() {
  # BatchMode, since many hosts cannot all ask for a password on one terminal.
  connect ssh -T -o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=15 \
    -- "$1" "bash -c '$agent_loader'"
}

connect_to_job() {
  [[ -z ${refusals[$1]:-} ]] || fail "${refusals[$1]}"
  # The job starts in / because the node may not have this folder.
  # shellcheck disable=SC2086 # the options are words
  connect srun --job-name="matmul-$1" --nodes=1 --ntasks=1 --chdir=/ ${srun_options[$1]} \
    bash -c "$agent_loader"
}

find_gpu_types() {
  local listing
  command -v sinfo >/dev/null || fail '--slurm needs sinfo and srun. Run it on the cluster, or use --hosts.'
  listing=$(sinfo --noheader --Node ${partition:+--partition="$partition"} --format='%R %a %T %G') ||
    fail 'sinfo failed, so no job was started.'
  set_from slurm-jobs < <(printf '%s' "$listing")
}

# A target's messages start with its name, and its files or its failure go in COLLECT_OUTCOMES.
sweep_target() {
  COLLECT_TARGET=$1
  if [[ $mode == hosts ]]; then connect_to_host "$1"; else connect_to_job "$1"; fi
  provide_executables
  sweep
}

sweep_every_target() {
  local complaint target status=0
  [[ $mode == hosts ]] || find_gpu_types
  build_executables
  # Catches a mistyped kernel now, not after a wait in the queue.
  complaint=$("$bin/${programs[0]}" --describe --device cpu "${options[@]:0:2}" 2>&1) || status=$?
  ((status != 2)) || fail "nothing was measured. $complaint" 2
  checksum=$(cd -- "$bin" && cat -- "${programs[@]}" | cksum | tr ' ' -)

  COLLECT_OUTCOMES=$(mktemp -d -- "$data/.collect.XXXXXX")
  trap 'rm -rf -- "$COLLECT_OUTCOMES"' EXIT
  for target in "${targets[@]}"; do start_job sweep_target "$target"; done
  wait_for_jobs || true
  step outcomes "${targets[@]}"
}
