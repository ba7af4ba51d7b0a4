# A made-up machine with the basic utilities and nothing else, so that no test installs anything.
# shellcheck shell=bash

make_bare_machine() {
  local tool
  machine=$BATS_TEST_TMPDIR/machine
  calls=$BATS_TEST_TMPDIR/calls
  mkdir -p "$machine"
  : >"$calls"
  for tool in bash cat chmod cp cut dirname env grep mkdir mktemp nproc rm sed sort tail tee xargs; do
    ln -s "$(command -v "$tool")" "$machine/"
  done
  mock id 'echo 1000'
}

# mock NAME BODY: a command of that machine, which also records how it was called.
mock() { mock_file "$machine/$1" "${2-}"; }

mock_file() {
  mkdir -p "${1%/*}"
  printf '#!/usr/bin/env bash\necho "%s $*" >>%q\n%s\n' "${1##*/}" "$calls" "$2" >"$1"
  chmod +x "$1"
}

on_machine() {
  env -i PATH="$machine" TOOLS_DIR="$BATS_TEST_TMPDIR/tool box" TMPDIR="$BATS_TEST_TMPDIR" \
    POLICY_RC_D="$BATS_TEST_TMPDIR/policy-rc.d" "$@"
}

assert_called() { grep -Eq -- "$1" "$calls" || fail "no call matches '$1' in: $(<"$calls")"; }

refute_called() { ! grep -Eq -- "$1" "$calls" || fail "a call matches '$1' in: $(<"$calls")"; }
