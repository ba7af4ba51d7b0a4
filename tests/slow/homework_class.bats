#!/usr/bin/env bats
# make check-homework, make gradebook, and make grade with no GPU, on solutions of many styles.

load ../helpers
load homework_helpers

CLASS=tests/samples/homework/class
STARTER=$ROOT/homework/steps/register.cu

setup_file() { homework_make -j2 homework-emulator; }

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  mkdir class
}

# shellcheck disable=SC2120  # `run` passes the arguments
gradebook() { homework_make gradebook SUBMISSIONS="$PWD/class" RESULTS="$PWD/result" "$@"; }
expected_verdicts() { grep -v '^#' "$ROOT/tests/samples/homework/verdicts.txt"; }

@test "each solution of the class gets its verdict and its reason on the emulator" {
  run -0 gradebook SUBMISSIONS="$CLASS" GRADE_SIZES='64 65' TIMED_SIZE=1100
  assert_contains "Of $(expected_verdicts | wc -l): "
  output=$(<result/gradebook.csv)
  while read -r student verdict _ reason; do
    case $verdict in correct | not-checked) score='' ;; *) score=0 ;; esac
    assert_matches "^$student,$verdict,$score,,.*$reason"
    grep -q "^Verdict: $verdict" "result/feedback/$student.txt"
  done < <(expected_verdicts)
}

@test "and its verdict on a GPU" {
  nvidia-smi -L || skip "there is no GPU"
  skip_without_nvcc
  run -0 make -s -C "$ROOT" BUILD="$HOMEWORK_BUILD" WERROR= gradebook SUBMISSIONS="$CLASS" \
    RESULTS="$PWD/result" GRADE_SIZES='64 65' TIMED_SIZE=1100 TIME_LIMIT=5
  output=$(<result/gradebook.csv)
  while read -r student _ verdict _; do
    [[ $verdict == '?' ]] || assert_matches "^$student,$verdict,"
  done < <(expected_verdicts)
}

@test "with no GPU, make grade gives the verdict, and a score of 0 only for what does not compile" {
  run -0 homework_make grade SOLUTION="$STARTER"
  assert_matches '^Not graded'
  assert_contains "Verdict: correct"
  refute_contains Score
  run -2 homework_make grade SOLUTION="$CLASS/swapped.cu"
  assert_contains "Verdict: wrong"
  refute_contains Score
  run -2 homework_make grade SOLUTION="$CLASS/wrong_signature.cu"
  assert_contains "Score: 0 points, since it does not link"
}

@test "where there is nvcc but no GPU, nvcc judges what compiles" {
  skip_without_nvcc
  export CUDA_VISIBLE_DEVICES=''
  grade=(make -s -C "$ROOT" BUILD="$HOMEWORK_BUILD" ARCH=75 GRADE_SIZES=8 TIMED_SIZE=9 grade)
  run -0 "${grade[@]}" SOLUTION="$STARTER"
  assert_matches '^Not graded'
  refute_contains /usr/include
  { echo '#include <algorithm>' && sed 's/ i < n;/ i < std::min(n, 99999);/' "$STARTER"; } >host_min.cu
  run -2 "${grade[@]}" SOLUTION="$PWD/host_min.cu"
  assert_matches '^Score: 0 points, since it does not compile: .*__host__ function'
}

@test "the starter is correct, and the key is beyond the emulator but not wrong" {
  run -0 homework_make check-homework SOLUTION=homework/matmul_kernel.cu
  run -2 homework_make check-homework SOLUTION=homework/solution.cu
  assert_contains "Verdict: not-checked"
}

@test "odd names stay text, and odd files stop nothing" {
  export RAN=$PWD/ran
  # shellcheck disable=SC2016
  name='=SUM("$(touch $RAN)`touch $RAN`")'
  cp "$STARTER" "class/$name.cu"
  cp -R "$ROOT/$CLASS/helper_headers" class/$'two\n"lines'
  mkfifo class/pipe.cu
  iconv -t UTF-16 "$STARTER" >class/wide.cu
  ln -s "$ROOT/homework/solution.cu" class/link.cu
  run -0 gradebook GRADE_SIZES=9
  output=$(<result/gradebook.csv)
  assert_contains "\"'${name//\"/\"\"}\",correct,"
  assert_contains '"two?""lines",correct,'
  assert_matches '^pipe,does-not-compile,0,'
  assert_matches '^wide,does-not-compile,0,.*UTF-16'
  assert_matches '^link,does-not-compile,0,.*the answer key'
  [[ -s result/feedback/$name.txt && ! -e ran ]]
}

@test "an interrupted gradebook goes on where it was, and a changed file is graded again" {
  cp "$STARTER" class/ann.cu
  cp "$ROOT/$CLASS"/{common.cuh,endless_kernel.cu} class/
  set -m
  # shellcheck disable=SC2119
  gradebook >log 2>&1 3>&- &
  set +m
  until grep -q ann: log; do
    kill -0 $!
    sleep 0.05
  done
  kill -INT -- "-$!"
  wait $! || true
  assert_equal "$(cut -d, -f1,2 result/gradebook.csv | tail -n +2)" ann,correct

  cp "$STARTER" class/endless_kernel.cu
  run -0 gradebook
  assert_contains "Kept from an earlier run: 1"
  refute_contains ann:
  sed -i 's/i < n/i < n - 1/' class/ann.cu
  run -0 gradebook
  assert_contains "[2/2] ann: wrong"
  grep -F 'the last term is dropped' result/feedback/ann.txt
}

@test "a folder with no submissions is named" {
  run -2 gradebook
  assert_contains "class holds no STUDENT/matmul_kernel.cu"
  run -2 gradebook SUBMISSIONS=
  assert_contains "make gradebook SUBMISSIONS=DIR"
}
