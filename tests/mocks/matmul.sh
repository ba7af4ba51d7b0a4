#!/usr/bin/env bash
# A stand-in for matmul08, matmul16 and matmul32 on a GPU, for the collector's tests. Link it
# under those names. Its times are made up: n^3 * 1e-12 * MOCK_SCALE seconds.
#
# Settings come from the environment, or from the file "settings" beside the link:
#   MOCK_GPU, MOCK_DEVICE  the GPU's full name ("none": there is no GPU) and its file-name form
#   MOCK_CALLS             a file that gets the process id and arguments of each call
#   MOCK_DELAY             seconds to wait before each size
#   MOCK_PACE              the pace column; MOCK_SLOW="FIRST:LAST" makes those sizes 27% slower
#   MOCK_PACES             a pace for each run in turn, counted in MOCK_CALLS; the last one stays
#   MOCK_AT, MOCK_DO       at "BLOCK:SIZE": wrong, fail, crash, hang, skip or revise
set -eu
export LC_ALL=C
# shellcheck source=/dev/null
if [[ -f ${0%/*}/settings ]]; then source "${0%/*}/settings"; fi

program=${0##*/}
block=$((10#${program#matmul}))
gpu=${MOCK_GPU:-Quadro K620}
name=${MOCK_DEVICE:-QuadroK620}
pace=${MOCK_PACE:-1.000000e-04}
kernels=global,shared type=float multiprocessors=3 device='' describe=no ranges=()
echo "$$ $program $*" >>"${MOCK_CALLS:-/dev/null}"
if [[ ${MOCK_PACES:-} ]]; then
  read -r -a paces <<<"$MOCK_PACES"
  runs=$(grep -c -- --live "$MOCK_CALLS") || true
  pace=${paces[runs - 1]:-${paces[-1]}}
fi

stop() {
  echo "$program: $2" >&2
  exit "$1"
}

while (($# > 0)); do
  case $1 in
    --kernels) kernels=$2 && shift ;;
    --type) type=$2 && shift ;;
    --device) device=$2 && shift ;;
    --pad | --fill | --pace) shift ;;
    --slice) name+=-slice$2 multiprocessors=$((($2 + 1) / 2 * 2)) && shift ;;
    --describe) describe=yes ;;
    --csv | --live | --cold) ;;
    [1-9]*:*) ranges+=("$1") ;;
    *) stop 2 "\"$1\" is not an option." ;;
  esac
  shift
done

emulated=no
if [[ $device == cpu || ($gpu == none && -z $device) ]]; then
  emulated=yes gpu='CPU emulator' name=CPU pace=''
elif [[ $gpu == none ]]; then
  stop 1 'this machine has no NVIDIA GPU.'
fi

runnable=()
for kernel in ${kernels//,/ }; do
  case $kernel in
    global | shared | naive) runnable+=("$kernel:block") ;;
    tuned | cublas) runnable+=("$kernel:auto") ;;
    tensor) echo "$program: tensor is left out: it needs capability 9.0." >&2 ;;
    *) stop 2 "\"$kernel\" is not a kernel." ;;
  esac
done

if [[ $describe == yes ]]; then
  printf '%s\n' "device: $name" "gpu: $gpu" "emulated: $emulated" "multiprocessors: $multiprocessors" \
    'capability: 5.0' 'peak_gflops: 863' "driver: ${MOCK_DRIVER:-12.2}" 'toolkit: 12.0' \
    'revision: mock' "kernels: ${runnable[*]}"
  exit
fi

# print_row KERNEL:KIND SIZE STATUS
print_row() {
  local tile=$block size=$2 percent=100 seconds='' row_pace=$pace slow=${MOCK_SLOW:-0:0}
  [[ $1 == *:block ]] || tile=auto
  if ((size >= ${slow%:*} && size <= ${slow#*:})); then percent=127 row_pace=1.270000e-04; fi
  [[ $3 == wrong ]] || printf -v seconds %.6e "$((size ** 3 * ${MOCK_SCALE:-1} * percent))e-14"
  echo "${1%:*},$name,$tile,$type,$size,$size,$size,$seconds,0.002,9,2000.5,1.2e-07,$3,$row_pace"
}

echo kernel,device,block,type,m,n,k,seconds,spread,samples,gflops,error,status,pace
revised=''
for range in "${ranges[@]}"; do
  IFS=: read -r first last step < <(echo "$range")
  for ((size = first; size <= last; size += ${step:-1})); do
    if [[ ${MOCK_DELAY:-} ]]; then sleep "$MOCK_DELAY"; fi
    if [[ ${MOCK_AT:-} == "$block:$size" ]]; then
      case $MOCK_DO in
        wrong) print_row "${runnable[0]}" "$size" wrong && stop 1 'C[0][0] was never written.' ;;
        fail) stop 1 'the GPU fell off the bus.' ;;
        crash) printf 'global,%s,%d,flo' "$name" "$block" && kill -KILL $$ ;;
        hang) exec sleep 300 ;;
        skip) continue ;;
        revise) revised=$size ;;
      esac
    fi
    for kernel in "${runnable[@]}"; do print_row "$kernel" "$size" ok; done
  done
done
if [[ $revised ]]; then print_row "${runnable[0]}" "$revised" noisy; fi
