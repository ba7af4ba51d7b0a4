# The homework's make targets, on a solution that needs no GPU, built once for all test files.
# shellcheck shell=bash

export MOCK_SOLUTION=tests/homework/mock_solution.cpp
export HOMEWORK_BUILD=$BATS_SUITE_TMPDIR/homework-build

# The make that runs the tests exports its own.
unset HOMEWORK_DATA

# What g++ has already made in the checkout spares a minute.
borrow_objects() {
  mkdir -p "$HOMEWORK_BUILD"
  cp -Rp "$ROOT"/build/host-* "$HOMEWORK_BUILD/" 2>/dev/null || true
}

# Later arguments override these.
homework_make() {
  [[ -d $HOMEWORK_BUILD ]] || borrow_objects
  make -s -C "$ROOT" BUILD="$HOMEWORK_BUILD" NVCC= SOLUTION="$MOCK_SOLUTION" \
    GRADE_SIZES='8 9' TIMED_SIZE=16 "$@"
}

skip_without_nvcc() {
  make -s -C "$ROOT" BUILD="$HOMEWORK_BUILD" homework-compiler 2>/dev/null || skip "there is no nvcc"
}
