# shellcheck shell=bash
# The collector's hands on the machine that has the GPU: an ssh host or a Slurm job.
# remote.sh sends this text to a Bash there, so nothing need be installed or shared.
#
# Each request is one line on standard input, and its reply ends with a line "@done STATUS":
#   look CHECKSUM FILE...   are these the files in the folder named on the next line?
#   take FILE BYTES         keep the bytes that follow as an executable, in a temporary folder
#   run FILE ARGUMENT...    run an executable
# When the input ends, however the collector died, the running executable is stopped.

export LC_ALL=C
folder=''
copies=''
running=''

leave() {
  if [[ $running ]]; then kill "$running" 2>/dev/null; fi
  if [[ $copies ]]; then rm -rf -- "$copies"; fi
}

look() {
  local expected=$1
  shift
  IFS= read -r folder
  [[ $(cd -- "$folder" 2>/dev/null && cat -- "$@" 2>/dev/null | cksum | tr ' ' -) == "$expected" ]]
}

take() {
  [[ $copies ]] || copies=$(mktemp -d "${TMPDIR:-/tmp}/matmul-lab.XXXXXX") || exit
  folder=$copies
  # After a failed write the rest of the file would be read as requests, so give up.
  head -c "$2" >"$folder/$1" || exit
  chmod +x "$folder/$1"
}

run() {
  local watcher status
  "$folder/$1" "${@:2}" </dev/null 2>&1 &
  running=$!
  # No request comes during a run, so this read returns only when the collector has gone.
  { read -r _ || kill "$running"; } <&0 >/dev/null 2>&1 &
  watcher=$!
  wait "$running" 2>/dev/null
  status=$?
  running=''
  { kill -KILL "$watcher" && wait "$watcher"; } 2>/dev/null
  return "$status"
}

trap leave EXIT
trap 'exit 1' INT TERM HUP PIPE

printf '\n@ready %s %s\n' "${HOSTNAME:-unknown}" "${SLURMD_NODENAME:-none}"
while read -r -a request; do
  case ${request[0]} in
    look) look "${request[@]:1}" ;;
    take) take "${request[@]:1}" ;;
    run) run "${request[@]:1}" ;;
    *) exit 1 ;;
  esac
  printf '\n@done %d\n' "$?"
done
