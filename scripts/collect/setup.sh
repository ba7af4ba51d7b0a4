# shellcheck shell=bash
# Around the sweep: its options, the build, and stopping it whatever becomes of the collector.

export LC_ALL=C MATMUL_ROOT=$root
export COLLECT_TARGET='' COLLECT_OUTCOMES='' # see remote.sh
bin=${MATMUL_BIN:-$root}
host=$HOSTNAME node=none
full_disk='cannot write to the log. Is the disk full, or your quota used up?'

# matmul-lab sets these.
lab='' mode='' data='' partition='' resume_command='' log='' logged='' finished='' settings=''
declare -a programs options targets=()
declare -A sizes kernels

warn() {
  printf '%s\n' "${COLLECT_TARGET:+[$COLLECT_TARGET] }$*" >&2
}

# fail MESSAGE [STATUS]
fail() {
  warn "${0##*/}: $1"
  if [[ $COLLECT_TARGET ]]; then
    printf '%s\n' "$1" 2>/dev/null >"$COLLECT_OUTCOMES/$COLLECT_TARGET.reason" || true
  fi
  exit "${2:-1}"
}

# step NAME ARGUMENT...: every step also gets the collector's own command line.
step() {
  "$lab" collect "$@" -- "${command_line[@]}"
}

# Runs a step that prints assignments, in which it has quoted every value.
set_from() {
  local assignments
  assignments=$(step "$@") || exit
  eval "$assignments"
}

read_options() {
  local word
  for word in "$@"; do
    if [[ $word == -h || $word == --help ]]; then
      printf 'Usage: %s [OPTION...]\n\n' "${0##*/}"
      exec cat "$root/scripts/collect/usage.txt"
    fi
  done
  command_line=("$0" "$@")
  lab=$root/scripts/matmul-lab # builds the program, which then gives its own path
  set_from options
  # Only kill -9 leaves a scratch folder behind, and it holds nothing that a log lacks.
  find "$data/" -maxdepth 2 \( -name '.collect.??????' -o -name '.new.??????' \) -mtime +30 \
    -prune -exec rm -rf {} + 2>/dev/null || true
}

build_executables() {
  local program for_all=()
  if [[ -z ${MATMUL_BIN:-} && -f $root/Makefile && -w $root ]]; then
    echo 'Bringing the executables up to date.'
    # AS_BEFORE keeps the toolkit and architectures that the executables were built with. Other
    # machines need the fast rungs for their own cards, which make lab leaves out.
    [[ $mode == local ]] || for_all=(FAST_ARCH=)
    make -s --no-print-directory -C "$root" AS_BEFORE=1 "${for_all[@]}" </dev/null ||
      fail 'the build failed, so nothing was measured.'
    set_from options # the block sizes are those of this build
  fi
  for program in "${programs[@]}"; do
    [[ -x $bin/$program ]] || fail "$bin/$program is missing. Build it with make."
  done
  [[ $bin == /* ]] || bin=$PWD/$bin
}

# A revision does not show that a student has edited a kernel; this does.
checksum_of_kernels() {
  cat -- "$root/matmul.cu" "$root"/kernels/{,*/}*.* 2>/dev/null | cksum | cut -d ' ' -f 1
}

# Each sweep is a process group that watches a pipe, the lifeline, which only the collector holds
# open. So Ctrl-C, a closed terminal and kill -9 all stop it in the same way.
start_job() {
  if [[ -z ${lifeline:-} ]]; then
    exec {lifeline}<> <(:)
    exec {watched}<"/dev/fd/$lifeline"
    trap 'exec {lifeline}>&-' INT TERM HUP QUIT
  fi
  set -m
  be_job "$@" </dev/null {lifeline}>&- &
  started+=($!)
  set +m
}

be_job() {
  trap end_job EXIT
  trap 'fail interrupted.' TERM
  trap '' TTIN TTOU # the terminal takes this group for a background one
  { read -r -u "$watched" _ || kill 0; } >/dev/null 2>&1 &
  "$@"
}

end_job() {
  local status=$?
  trap '' TERM PIPE
  set +e
  [[ $mode == local ]] || { disconnect; rm -f -- "$COLLECT_OUTCOMES/$COLLECT_TARGET.calling"; }
  if [[ $finished == no ]]; then
    warn "No data file was changed. What was measured is in $log"
    [[ $mode != local ]] || warn "To continue: $resume_command"
  fi
  kill 0
  exit "$status"
}

# Fails if a job did. A signal ends a wait early, while the jobs are still tidying up.
wait_for_jobs() {
  local job result status=0
  for job in "${started[@]}"; do
    while wait "$job" && result=0 || result=$?; kill -0 "$job" 2>/dev/null; do :; done
    ((result == 0)) || status=$((result == 2 ? 2 : 1))
  done
  return "$status"
}
