# shellcheck shell=bash
# --hosts and --slurm: collect_data.sh's sweep, once for each target and all at once. Only "run"
# changes: it asks agent.sh on the other machine. Logs and data files are still written here.
# A remote shell is only ever given one fixed command; all else goes as data.

# shellcheck disable=SC2016 # expanded by the Bash at the far end
readonly agent_loader='IFS= read -r -d "" agent && eval "$agent"'
readonly most_logins=8 # sshd's default MaxStartups drops some beyond 10, as at a jump host
declare -A srun_options partitions refusals # for each GPU type; matmul-lab sets these
to_agent='' last_words=''

# connect COMMAND...: the command, ssh or srun, starts a Bash that runs agent_loader.
# If it fails, last_words says why.
connect() {
  local line input output
  host='' last_words="$1 ended without a word."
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
  disconnect
  return 1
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
  local try
  for try in 1 2 3 4; do
    # BatchMode, since many hosts cannot all ask for a password on one terminal.
    if connect ssh -T -o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=15 \
      -- "$1" "bash -c '$agent_loader'"; then return; fi
    # Other people's logins count against MaxStartups too, so a dropped one is tried again.
    [[ $last_words =~ Connection\ (closed|reset) && $try -lt 4 ]] || return
    sleep "$((try - 1)).$((RANDOM % 10))"
  done
}

# Waits until fewer than most_logins hosts are being called, or any of them has had its time.
wait_to_call() {
  local deadline=$((SECONDS + 15)) calls
  while calls=("$COLLECT_OUTCOMES"/*.calling) && ((${#calls[@]} >= most_logins && SECONDS < deadline)); do
    sleep 0.05 || true
  done
  touch -- "$COLLECT_OUTCOMES/$1.calling"
}

connect_to_job() {
  local name accepting='' job
  [[ -z ${refusals[$1]} ]] || fail "${refusals[$1]}"
  # The job starts in / because the node may not have this folder.
  # shellcheck disable=SC2206 # the options are words
  job=(srun --job-name="matmul-$1" --nodes=1 --ntasks=1 --chdir=/ ${srun_options[$1]})
  if connect "${job[@]}" --partition="${partitions[$1]}" bash -c "$agent_loader"; then return; fi

  # Under EnforcePartLimits=ALL, one partition that refuses the job spoils the whole list.
  [[ $last_words == *'Unable to allocate'* ]] || return
  ! "${job[@]}" --test-only --partition="${partitions[$1]}" true &>/dev/null || return
  for name in ${partitions[$1]//,/ }; do
    if "${job[@]}" --test-only --partition="$name" true &>/dev/null; then accepting+=,$name; fi
  done
  [[ $accepting ]] || return
  warn "Trying again in the partitions that accept the job: ${accepting#,}"
  connect "${job[@]}" --partition="${accepting#,}" bash -c "$agent_loader"
}

# Inside an allocation srun would start steps of that job, with its nodes, memory and GPUs.
leave_allocation() {
  local name
  [[ ${SLURM_JOB_ID:-}${SLURM_JOBID:-} ]] || return 0
  warn "This is inside a Slurm job. The sweeps are new jobs, which cannot have the GPUs that it holds:" \
    'to measure those, leave out --slurm.'
  for name in "${!SLURM_@}"; do
    [[ $name =~ ^SLURM_(CONF|CONF_SERVER|JWT|CLUSTERS|ACCOUNT|QOS|RESERVATION|TIMELIMIT|CONSTRAINT|WCKEY)$ ]] ||
      unset "$name"
  done
  unset CUDA_VISIBLE_DEVICES SRUN_CPUS_PER_TASK
}

find_gpu_types() {
  local listing
  command -v sinfo >/dev/null || fail '--slurm needs sinfo and srun. Run it on the cluster, or use --hosts.'
  leave_allocation
  listing=$(sinfo --noheader --Node ${partition:+--partition="$partition"} --format='%R %a %T %G') ||
    fail 'sinfo failed, so no job was started.'
  set_from slurm-jobs < <(printf '%s' "$listing")
}

# A target's messages start with its name, and its files or its failure go in COLLECT_OUTCOMES.
sweep_target() {
  COLLECT_TARGET=$1
  if [[ $mode == hosts ]]; then connect_to_host "$1" || true; else connect_to_job "$1" || true; fi
  rm -f -- "$COLLECT_OUTCOMES/$1.calling"
  [[ $host ]] || fail "$last_words"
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
  for target in "${targets[@]}"; do
    [[ $mode == slurm ]] || wait_to_call "$target"
    start_job sweep_target "$target"
  done
  wait_for_jobs || true
  step outcomes "${targets[@]}"
}
