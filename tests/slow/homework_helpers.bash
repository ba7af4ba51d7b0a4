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

skip_without_landlock() {
  ! homework_make gradebook SUBMISSIONS=/dev/null/none 2>&1 | grep -q 'cannot confine' || skip "there is no Landlock"
}

# Makes $DESK, with a copy of the lab for an account that is not root. That cannot enter bats's folder.
set_up_desk() {
  DESK=$(mktemp -d /tmp/grader-desk.XXXXXX)
  export DESK
  mkdir "$DESK/lab"
  cp -Rp "$ROOT"/{Makefile,matmul.cu,homework,kernels,make,scripts,src} "$DESK/lab/"
  lend_objects "$DESK/lab"
  ((EUID != 0)) || chown -R 65534 "$DESK"
}

make_as_user() {
  local become=()
  ((EUID != 0)) || become=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  "${become[@]}" env -i HOME="$DESK" PATH="$PATH" LANG=C.UTF-8 WERROR="${WERROR:-}" make -s -C "$DESK/lab" "$@"
}
