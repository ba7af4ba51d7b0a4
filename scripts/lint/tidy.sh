#!/usr/bin/env bash
# Runs clang-tidy on one file, with the flags that its kind needs. scripts/lint.sh calls it, from
# the project's root.
set -uo pipefail

case ${1:---help} in -h | --help) echo "Usage: scripts/lint/tidy.sh FILE" && exit ;; esac
file=$1
flags=(-std=c++17 -I. -Ihomework -Iscripts/lint -Wall -Wextra)
left_out=''

use_toolkit() {
  # nvcc knows best where its headers are: toolkits and distributions differ.
  headers=$("${NVCC-nvcc}" -M -x cu /dev/null 2>/dev/null | sed -n 's|^ *\(.*\)/cuda_runtime\.h.*|\1|p' | sed -n 1p)
  [[ -n $headers ]] || { echo "clang-tidy: $file is not checked, because there is no CUDA toolkit." && exit; }
  flags+=(-DWITH_CUDA -DWITH_SM_90A -isystem scripts/lint/cuda -isystem "$headers")
}

# The -D flags are what the Makefile defines for these files.
[[ $file != matmul.cu ]] || flags+=(-DBLOCK_SIZE=16)
case $file in
  tests/samples/*kernels/* | tests/samples/programs/*) exit ;; # the checker's input: wrong on purpose, or beyond clang's CUDA
  tests/profile/*) exit ;; # the profiler's input: written as students write, and measured so
  tests/support/habits.cu) flags+=(-x c++ -Isrc/emulator/include -Wno-unused-parameter -Wno-unknown-pragmas -Wno-undefined-internal) ;;
  experiments/study/case.cu) flags+=(-x c++ -Isrc/emulator/include '-DCASE_NAME=""' '-DCASE_FILE="kernels/yours.cu"' -DCASE_BLOCK=16) ;;
  src/emulator/compiler/driver/main.cpp) flags+=('-DHOST_COMPILER=""') ;;
  src/harness/build_stamp.cpp) flags+=('-DREVISION=""' '-DBUILD_STAMP=""') ;;
  src/product/plain_copy.cu) flags+=(-x c++ -Isrc/emulator/include -DCOPY=emulated) ;;
  *.cu)
    # clang-tidy 14 cannot parse the device headers of CUDA 12 or 13; scripts/lint/cuda stands in.
    use_toolkit
    flags+=(-x cuda --cuda-host-only -nocudainc -nocudalib -Wno-unknown-cuda-version -include cuda_runtime.h)
    # These do not see what inline PTX reads and writes, nor that __half2 is plain bits.
    left_out+=,-bugprone-infinite-loop,-clang-diagnostic-unused-private-field,-bugprone-undefined-memory-manipulation
    ;;
  src/gpu/* | tests/gpu/* | homework/driver/gpu.cpp | homework/driver/launch_count.cpp) use_toolkit ;;
  *) flags+=(-Isrc/emulator/include) ;;
esac

# Left alone, the analyzer spends minutes inside the standard library and GoogleTest's macros.
flags+=(-Xclang -analyzer-config -Xclang max-nodes=20000)
[[ $file != tests/* ]] || left_out+=',-clang-analyzer-*'

# Printed in one piece, since several of these run at once.
report=$(clang-tidy --quiet "--checks=${left_out#,}" "$file" -- "${flags[@]}" 2>&1) && exit
grep -v 'warnings\? generated' <<<"$report"
exit 1
