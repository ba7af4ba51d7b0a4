#!/usr/bin/env bash
# Grades a solution on another machine, which need not share this one's home directory.
set -uo pipefail

usage() {
  cat <<'TEXT'
Usage: scripts/homework/remote.sh HOST SOLUTION [grade|once] [OPTION OF homework-grader...]
       (or: make remote HOST=NAME, make submit_64 HOST=NAME)

Sends the sources through ssh, builds and grades them in a temporary folder there, and tees the
output to result/eval_output.txt. If HOST has no nvcc, the program is built here and sent instead.
REMOTE_NVCC names the nvcc to use there. Run it from the project's root.
TEXT
}

readonly RESULT=${RESULTS:-result}/eval_output.txt
readonly CANNOT_COMPILE=78 SSH_FAILED=255

die() {
  echo "remote.sh: $2" >&2
  exit "$1"
}

quoted() { printf '%q ' "$@"; }

# A solution from outside the project travels with the headers beside it.
pack_sources() {
  local header outside=()
  sent_solution=$solution
  if [[ $solution != homework/* || $solution == *..* ]]; then
    sent_solution=submitted/${solution##*/}
    outside=(-C "$scratch" submitted)
    mkdir "$scratch/submitted" && cp -- "$solution" "$scratch/submitted/" || return
    for header in "$(dirname -- "$solution")"/*.{h,hpp,cuh}; do
      [[ ! -f $header ]] || cp -- "$header" "$scratch/submitted/" || return
    done
  fi
  tar -czf "$scratch/files.tar.gz" Makefile matmul.cu homework kernels make scripts src "${outside[@]}"
}

pack_program() {
  "${MAKE:-make}" --no-print-directory homework SOLUTION="$solution" &&
    tar -czf "$scratch/files.tar.gz" -C "${BUILD:-build}" ./homework{,-files,-grader}
}

# run_there COMMAND: among the packed files. The request goes through standard input, which ssh does
# not split into words again, and which stays open for as long as the work is wanted.
run_there() {
  local sender status
  {
    cat scripts/homework/remote_job.bash
    echo "run_job $(wc -c <"$scratch/files.tar.gz") $(quoted "$1")"
    cat "$scratch/files.tar.gz"
  } >"$scratch/request" || return
  rm -f "$scratch/pipe" && mkfifo "$scratch/pipe" && exec 3<>"$scratch/pipe" || return
  cat "$scratch/request" >"$scratch/pipe" 3>&- &
  sender=$!
  ssh -T -o ConnectTimeout=15 -- "$host" bash -s <"$scratch/pipe" 3>&- 2>&1 | tee "$partial" 3>&-
  status=$?
  exec 3>&-
  kill "$sender" 2>/dev/null
  return "$status"
}

case ${1-} in -h | --help) usage && exit ;; esac
[[ $# -ge 2 ]] || { usage >&2 && exit 2; }
host=$1 solution=$2
shift 2
[[ ${1-} == grade || ${1-} == once ]] || set -- grade "$@"
[[ -n $host ]] || die 2 "name the machine: make remote HOST=NAME"
[[ $host =~ ^[[:alnum:]_][[:alnum:]_.@:-]*$ ]] || die 2 "\"$host\" is not a host name."
[[ -f $solution ]] || die 1 "cannot read the solution \"$solution\"."
command -v ssh >/dev/null || die 1 "there is no ssh here. Install OpenSSH's client."

scratch=$(mktemp -d) || exit 1
partial=''
trap 'rm -rf "$scratch" "$partial"' EXIT
trap 'exit 1' HUP INT TERM
mkdir -p -- "${RESULT%/*}" && partial=$(mktemp -- "$RESULT.XXXXXX") || exit 1

pack_sources || exit 1
make_there="make -s $(quoted SOLUTION="$sent_solution" ${REMOTE_NVCC+NVCC="$REMOTE_NVCC"})"
grade="homework-grader $(quoted "$@")"
needs=homework-emulator # to explain a wrong product
[[ $1 == grade && $solution != *.cpp ]] || needs=build/homework-grader
run_there "$make_there homework-compiler >/dev/null 2>&1 || exit $CANNOT_COMPILE
  $make_there -j\$(nproc) homework-driver $needs && eval \"\$($make_there homework-environment)\" &&
  build/$grade --solution $(quoted "$sent_solution")"
status=$?

if [[ $status -eq $CANNOT_COMPILE ]]; then
  "${MAKE:-make}" -s homework-compiler SOLUTION="$solution" >/dev/null 2>&1 ||
    die 1 "neither $host nor this machine has nvcc and make. If $host has, add REMOTE_NVCC=PATH."
  echo "$host lacks nvcc or make, so the program is built here."
  pack_program || exit 1
  run_there "./$grade ./homework"
  status=$?
fi

[[ $status -ne $SSH_FAILED ]] || die 1 "ssh to $host failed. $RESULT is as it was."
chmod +r "$partial" && mv "$partial" "$RESULT" || exit 1
echo "The output is in $RESULT."
[[ $status -eq 0 ]]
