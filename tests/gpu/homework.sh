#!/usr/bin/env bash
# On a GPU, each of the project's homework solutions is right at ragged and large sizes, and a
# solution whose kernel faults or cannot start gets no points. Runs what `make test-gpu` built.
set -uo pipefail
# shellcheck source=tests/gpu/support.bash
source "$(dirname "$0")/support.bash"
# shellcheck source=tests/homework/verdicts.bash
source "$root/tests/homework/verdicts.bash"
build=${BUILD:-$root/build}

grade() { "$build/homework-grader" grade "$@"; }

status=0
for source in "$root"/homework/*.cu; do
  grade --sizes "1 2 31 33 64 127 333 1024 2049" --size 1601 \
    "$build/solutions/$(basename "$source" .cu)" || status=1
done

expect_zero() {
  local output
  output=$(FAULT=$1 grade --size 64 "$build/solutions/faulty_kernel")
  echo "$output"
  [[ $output == *"Score: 0 points"* && $output == *"$2"* ]] || status=1
}

# The first is found only if the driver waits for the GPU: the solution itself returns at once.
expect_zero trap "the solution failed on the GPU"
expect_zero launch "One of the solution's CUDA calls failed"

# The samples, confined, as an instructor grades them. This needs nvcc and Landlock.
results=$(mktemp -d) || exit
trap 'rm -rf "$results"' EXIT
samples=$root/tests/samples/homework/solutions
make -s -C "$root" gradebook SUBMISSIONS="$samples" RESULTS="$results" GRADE_SIZES=65 TIMED_SIZE=1100 &&
  check_verdicts "$samples" "$results" gpu || status=1
grep '^no_kernel,correct,,,.*no-kernel' "$results/gradebook.csv" || status=1
! grep 0.000001 "$results/gradebook.csv" || status=1
exit "$status"
