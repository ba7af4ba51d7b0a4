#!/usr/bin/env bats
# make remote, against a real sshd. The other side builds in a new folder of its own.

load ../helpers
load ../cli/collect_helpers
load collect_servers
load homework_helpers

setup_file() {
  start_sshd_if_possible
  # Every make reads this first, and so is spared compiling the grader again for each test.
  homework_make -j2 homework-driver
  cat >"$LAB/borrow.mk" <<MAKE
SHELL := bash
\$(shell [ -d build ] || { mkdir build && cd '$HOMEWORK_BUILD' && \\
  cp -R --parents host-*/{homework,src} "\$\$OLDPWD/build/"; })
MAKE
}

teardown_file() { stop_servers; }

setup() {
  skip_without_sshd
  PATH=$LAB/clients:$PATH
  remote_tmp=$BATS_TEST_TMPDIR/remote
  mkdir "$remote_tmp" "$BATS_TEST_TMPDIR/a project"
  export MAKEFILES=$LAB/borrow.mk
  echo "export TMPDIR='$remote_tmp' MAKEFILES='$MAKEFILES' WERROR=${WERROR-}" >"$LAB/lab1.rc"
  cd "$BATS_TEST_TMPDIR/a project" || return
  cp -R "$ROOT"/{Makefile,matmul.cu,homework,kernels,make,scripts,src} .
  cp "$ROOT/$MOCK_SOLUTION" "my work.cpp"
  remote=(make -s remote REMOTE_NVCC= SOLUTION="my work.cpp" GRADE_SIZES='8 9' TIMED_SIZE=16)
}

remote_is_clean() { [[ -z $(ls -A "$remote_tmp") ]]; }

@test "the solution and its header are graded there, the output is teed, and nothing is left" {
  mv "my work.cpp" mine.h
  echo '#include "mine.h"' >"my work.cpp"
  run -0 "${remote[@]}" HOST=lab1 T_FULL=100 T_ZERO=200 T_BONUS=0.0000001
  assert_matches '^Solution: .*my work.cpp$'
  assert_matches '^Speed: 25 of 25 \(all at 100 sec'
  assert_equal "$output" "$(<result/eval_output.txt)
The output is in result/eval_output.txt."
  remote_is_clean
}

@test "where the host lacks nvcc, a program built here is sent, and with no GPU there it is not graded" {
  skip_without_nvcc
  cp "my work.cpp" host_only.cu
  echo 'export FAULT=odd-corner' >>"$LAB/lab1.rc"
  run -2 "${remote[@]}" HOST=lab1 SOLUTION=host_only.cu ARCH=75
  assert_contains "lab1 lacks nvcc or make, so the program is built here"
  grep '^Not graded.*At n = 9, the product is wrong' result/eval_output.txt
}

@test "make submit_64 runs that one size there" {
  run -0 make -s submit_64 HOST=lab1 REMOTE_NVCC= SOLUTION="my work.cpp"
  assert_equal "$(tail -n 1 result/eval_output.txt)" Correct
  refute_contains Score
  remote_is_clean
}

@test "with nvcc on neither machine it says so" {
  run -2 "${remote[@]}" HOST=lab1 SOLUTION=homework/matmul_kernel.cu NVCC=
  assert_contains "neither lab1 nor this machine has nvcc"
}

@test "a host that is down leaves the earlier result whole" {
  mkdir result
  echo earlier >result/eval_output.txt
  run -2 "${remote[@]}" HOST=down
  assert_contains "Connection refused"
  assert_equal "$(cat result/*)" earlier
}

@test "Ctrl-C stops the solution there" {
  echo 'export FAULT=hang' >>"$LAB/lab1.rc"
  set -m
  "${remote[@]}" HOST=lab1 TIME_LIMIT=300 >log 2>&1 3>&- &
  set +m
  client=$!
  until solution=$(pgrep -f "^$remote_tmp/.* --judged") || has_ended "$client"; do sleep 0.2; done
  run ! has_ended "$solution"
  kill -INT -- "-$client"
  eventually has_ended "$solution"
  eventually remote_is_clean
}

@test "HOST must be a name, given on the command line" {
  HOST=lab1 run -2 "${remote[@]}"
  assert_contains "name the machine: make remote HOST=NAME"
  run -2 "${remote[@]}" HOST='lab1 lab2'
  assert_contains '"lab1 lab2" is not a host name'
}
