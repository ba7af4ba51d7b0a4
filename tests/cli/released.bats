#!/usr/bin/env bats
# The first release's executables and make targets, against what that release printed.

load ../helpers

# Runs each "$ " line of a transcript, and masks what differs from run to run.
replay() {
  local words
  while read -r -a words; do
    echo "\$ ${words[*]}"
    "$1/${words[0]}" "${words[@]:1}" --device cpu 2>&1 && echo "exit 0" || echo "exit $?"
  done < <(sed -n 's/^\$ //p' "$ROOT/tests/released/executables.txt") |
    sed -E -e 's/[0-9]\.[0-9]{6}e-[0-9]+(,0\.0+,1),[0-9.e+-]+/TIME\1,RATE/' \
      -e 's/0\.[0-9]{6,}/TIME/g; s/ +TIME/ TIME/g; s/(Speedup =|TIME) +[0-9]+\.[0-9]{2}$/\1 RATIO/' \
      -e 's/[0-9]\.[0-9]+e-[0-9]+/SMALL/; s/^(toolkit|revision): .*/\1: ANY/'
}

@test "every line that the executables printed is still printed, in its order" {
  assert_equal "$(replay "$ROOT" | diff "$ROOT/tests/released/executables.txt" - | grep '^<')" ""
}

@test "every option and kernel is still offered" {
  run -0 "$ROOT/matmul16" --help
  for option in kernels list type device pad fill cold csv explain sms capability check-only \
    no-margins live pace describe help; do
    assert_matches "^  --$option "
  done
  run -0 "$ROOT/matmul16" --list
  for kernel in uncoalesced naive global shared registers tuned tensor cublas yours; do
    assert_matches "^$kernel +[[:alnum:]]"
  done
}

@test "every make target is still offered" {
  run -0 make -C "$ROOT" help
  for target in all bench clean help dist install uninstall ripple tag-banks homework 4096 grade \
    homework-times remote lab plots report test test-gpu lint; do
    assert_matches "^  make $target +[[:alpha:]]"
  done
  refute_contains "@"
}
