#!/usr/bin/env bats
# The options, kernels and make targets that released pages name.

load ../helpers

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
  run -0 make -C "$ROOT" help ALL=1
  for target in all bench clean help dist install uninstall ripple tag-banks homework 4096 grade \
    homework-times remote lab plots report test test-gpu lint card-constants profile-accuracy mutants; do
    assert_matches "^  make $target +[[:alpha:]]"
  done
  refute_contains "@"
}

@test "make help starts with a student's targets, and shows the research ones only on request" {
  run -0 make -s -C "$ROOT" help
  [[ ${lines[1]} == '  make all '* && $output == *check-homework*'For instructors'*gradebook* ]]
  refute_contains ripple
  assert_contains 'make help ALL=1'
}
