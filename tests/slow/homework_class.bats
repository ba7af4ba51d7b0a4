#!/usr/bin/env bats
# make check-homework, make gradebook, and make grade with no GPU, on solutions of many styles.

load ../helpers
load ../cli/build_helpers
load ../homework/verdicts
load homework_helpers

SAMPLES=$ROOT/tests/samples/homework
CLASS=tests/samples/homework/class
STARTER=$ROOT/homework/steps/register.cu

setup_file() {
  homework_make -j2 homework-emulator
  set_up_desk
}

teardown_file() { rm -rf "$DESK"; }

setup() {
  skip_without_landlock
  cd "$BATS_TEST_TMPDIR" || return
  mkdir class
}

# shellcheck disable=SC2120  # `run` passes the arguments
gradebook() { homework_make gradebook SUBMISSIONS="$PWD/class" RESULTS="$PWD/result" "$@"; }
columns() { tail -n +2 "${2:-result}/gradebook.csv" | sed -E 's/"([^"]|"")*"/…/g' | cut -d, -f"$1" | paste -sd' '; }

@test "each solution of the class gets its verdict and its reason on the emulator" {
  run -0 gradebook SUBMISSIONS="$CLASS" GRADE_SIZES='64 65' TIMED_SIZE=65
  check_verdicts "$SAMPLES/class" result emulator
  run ! grep -E '^[^,]*,((correct|not-checked|not-found),[^,]|(wrong|crashed|timed-out|does-not-compile),[^0])' \
    result/gradebook.csv
  grep -q '^Verdict: correct up to n = 65' result/feedback/course_style.txt
}

@test "and its verdict on a GPU" {
  nvidia-smi -L || skip "there is no GPU"
  skip_without_nvcc
  run -0 make -s -C "$ROOT" BUILD="$HOMEWORK_BUILD" WERROR= gradebook SUBMISSIONS="$CLASS" \
    RESULTS="$PWD/result" GRADE_SIZES='64 65' TIMED_SIZE=1100 TIME_LIMIT=5
  check_verdicts "$SAMPLES/class" result gpu
}

@test "with no nvcc, what fails on a card fails here, and what a solution prints or opens decides nothing" {
  run -0 gradebook SUBMISSIONS="$SAMPLES/solutions" GRADE_SIZES=65 TIMED_SIZE=257
  check_verdicts "$SAMPLES/solutions" result emulator
  run ! grep -r -e 'The answer key' -e sizes_passed result/feedback
  [[ ! -e $ROOT/output.txt && ! -e $SAMPLES/solutions/output.txt ]]
}

@test "and so it is with nvcc, for an ordinary user" {
  skip_without_nvcc
  cp -R "$SAMPLES/solutions" "$DESK/"
  run -0 make_as_user CUDA_VISIBLE_DEVICES= ARCH=75 gradebook SUBMISSIONS="$DESK/solutions" GRADE_SIZES=65 TIMED_SIZE=257
  check_verdicts "$SAMPLES/solutions" "$DESK/lab/result" emulator
  grep -q '^too_many_registers,wrong,' "$DESK/lab/result/gradebook.csv" # only nvcc can count them
}

@test "each site's download gives one row for each student, for this user and for an ordinary one" {
  skip_without zip unzip
  (cd "$ROOT" && "$SAMPLES/make_downloads.sh" "$DESK/downloads")
  for way in homework_make make_as_user; do
    for download in canvas.zip moodle.zip gradescope.zip classroom; do
      run -0 "$way" NVCC= gradebook GRADE_SIZES= TIMED_SIZE=9 SUBMISSIONS="$DESK/downloads/$download" RESULTS="$DESK/$way"
    done
    assert_equal "$(columns 1-3,10,11 "$DESK/$way")" "fourstudent,correct,,104, hw4-one,correct,,, hw4-two,correct,,, \
onestudent,correct,,101, Student Five,not-found,,205, Student Four,correct,,204, Student One,correct,,201, \
Student Three,correct,,203, submission_301,correct,,301, submission_302,correct,,302, threestudent,correct,,103, \
twostudent,correct,,102,yes Étudiant Deux,correct,,202,"
    run -0 unzip -Z1 "$DESK/$way/feedback.zip"
    assert_contains twostudent_LATE_102_9002_feedback.txt
    assert_contains "Student One_201_assignsubmission_file_/feedback.txt"
  done
}

@test "a submission can neither read the instructor's files nor write beside them, compiling or running" {
  echo 'const char* secret = "SWORDFISH"' >secret.h
  export TOKEN=SWORDFISH
  { echo "#include \"$PWD/secret.h\"" && cat "$STARTER"; } >class/includes.cu
  { echo "asm(\".include \\\"$PWD/secret.h\\\"\");" && cat "$STARTER"; } >class/assembles.cu
  cp "$SAMPLES/solutions/common.cuh" class/
  cat >class/opens.cu <<SOURCE
#include "common.cuh"
SOLVE {
  char line[99];
  for (const char* path : {"$PWD/secret.h", "$ROOT/homework/solution.cu", "$PWD/class/includes.cu"})
    if (FILE* file = fopen(path, "r")) printf("SWORDFISH %s", fgets(line, sizeof line, file));
  if (getenv("TOKEN")) puts(getenv("TOKEN"));
  fopen("$PWD/litter", "w");
  puts("tried");
  exit(1);
}
SOURCE
  run -0 gradebook GRADE_SIZES=
  grep -q tried result/feedback/opens.txt
  run ! grep -r SWORDFISH result
  [[ ! -e litter ]]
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
  assert_contains "Verdict: correct up to n = 16"
  run -2 homework_make check-homework SOLUTION=homework/solution.cu
  assert_contains "Verdict: not-checked"
}

@test "a solution that includes one of the lab's kernels is told so before it is handed in" {
  run -2 homework_make check-homework SOLUTION="$CLASS/includes_lab.cu"
  assert_contains "it includes matmul.cu, which is one of the lab's own kernels"
}

@test "a block that grows with n is found at a size too large to run" {
  run -2 homework_make check-homework SOLUTION="$CLASS/block_grows_with_n.cu" GRADE_SIZES=8 TIMED_SIZE=4096
  assert_matches '^n = 1024 +Correct'
  assert_contains "block_grows_with_n.cu:5: a card refuses"
}

@test "a file in a folder whose name starts with the lab's keeps its whole path" {
  mkdir "$DESK/lab2"
  cp "$ROOT/$CLASS"/{common.cuh,no_edge_test.cu} "$DESK/lab2/"
  run -2 make_as_user NVCC= check-homework SOLUTION="$DESK/lab2/no_edge_test.cu" GRADE_SIZES= TIMED_SIZE=17
  assert_matches "^$DESK/lab2/no_edge_test.cu:6: "
}

@test "odd names stay text, and odd files stop nothing" {
  export RAN=$PWD/ran
  # shellcheck disable=SC2016
  name='=SUM("$(touch $RAN)`touch $RAN`")'
  cp "$STARTER" "class/$name.cu"
  cp -R "$ROOT/$CLASS/helper_headers" class/$'two\n"lines'
  mkfifo class/pipe.cu
  iconv -t UTF-16 "$STARTER" >class/wide.cu
  cp "$STARTER" class/$'Jos\xe9 )name".cu'
  mkdir class/link
  ln -s "$ROOT/homework/solution.cu" class/link/matmul_kernel.cu
  run -0 gradebook GRADE_SIZES=
  output=$(<result/gradebook.csv)
  assert_contains "\"'${name//\"/\"\"}\",correct,"
  assert_contains '"two?""lines",correct,'
  assert_matches '^pipe,not-found,,'
  assert_matches '^wide,correct,'
  assert_contains '"José )name""",correct,'
  assert_matches '^link,not-found,,.*a link'
  [[ -s result/feedback/$name.txt && ! -e ran ]]
}

@test "an interrupted rerun leaves the gradebook whole, and the next goes on where it was" {
  cp "$STARTER" class/ann.cu
  run -0 gradebook GRADE_SIZES=
  cp result/gradebook.csv finished.csv
  sed -i 's/i < n/i < n - 1/' class/ann.cu
  cp "$ROOT/$CLASS"/{common.cuh,endless_kernel.cu} class/
  set -m
  gradebook GRADE_SIZES= >log 2>&1 3>&- &
  set +m
  until grep -q ann: log; do
    kill -0 $!
    sleep 0.05
  done
  kill -INT -- "-$!"
  wait $! || true
  cmp result/gradebook.csv finished.csv

  rm class/endless_kernel.cu
  until ! pgrep -f "submissions $PWD/class" >/dev/null; do sleep 0.05; done
  run -0 gradebook GRADE_SIZES=
  assert_contains "Kept from an earlier run: 1"
  grep -F 'the last term is dropped' result/feedback/ann.txt
}

# Two right solutions, and moments in the first seconds of their grading.
set_up_trouble() {
  cp "$STARTER" class/ann.cu
  cp "$ROOT/homework/matmul_kernel.cu" class/bo.cu
  mkdir tmp
  RANDOM=$1
  moments=("0.$((RANDOM % 10))" "$((RANDOM % 2)).$((RANDOM % 10))" "0.$((RANDOM % 10))")
}

assert_no_grade_came_of_it() {
  [[ ! -e result/gradebook.csv ]] || ! grep -Ev '^(student,|[a-z]*,(correct|not-checked),,)' result/gradebook.csv || return
  run -0 gradebook GRADE_SIZES=
  assert_equal "$(columns 1,2)" "ann,correct bo,correct"
}

@test "compilers that are killed at seeded moments cost nobody a grade" {
  set_up_trouble 20
  TMPDIR=$PWD/tmp gradebook GRADE_SIZES= >log 2>&1 3>&- &
  killed=0
  for moment in "${moments[@]}"; do
    until compiler=$(pgrep -of "cc1plus .*$PWD/tmp/") || ! kill -0 $!; do sleep 0.02; done
    ! kill -KILL "$compiler" || killed=$((killed + 1))
    sleep "$moment" # afterwards, since a quick machine may have compiled all by then
  done
  wait $! || grep -i 'run this again' log
  ((killed > 0))
  assert_no_grade_came_of_it
}

@test "a disk that fills at seeded moments, for a while or for good, costs nobody a grade" {
  unshare -Urm true || skip "a small disk cannot be mounted"
  set_up_trouble 21
  export -f homework_make
  # shellcheck disable=SC2016  # for the new shell to expand
  run unshare -Urm bash -c 'mount -t tmpfs -o size=200m small tmp || exit
    TMPDIR=$PWD/tmp homework_make gradebook SUBMISSIONS="$PWD/class" RESULTS="$PWD/result" GRADE_SIZES= &
    until compgen -G "tmp/.new.*/wrapper.cu" >/dev/null || ! kill -0 $!; do sleep 0.02; done
    for moment; do
      rm -f tmp/filler && sleep 0.1
      cat /dev/zero >tmp/filler
      sleep "$moment"
    done
    while kill -0 $!; do cat /dev/zero >>tmp/filler; sleep 0.02; done 2>/dev/null' - "${moments[@]}"
  assert_matches 'no room for|No space left'
  assert_contains "Run this again"
  assert_no_grade_came_of_it
}

@test "the autograder's two scripts give the points for being correct, with a test for each size" {
  skip_without zip unzip node
  homework_make autograder GRADE_SIZES='16 17' TIMED_SIZE=17
  site=$DESK/autograder
  mkdir -p "$site"/{source/matmul-lab,submission/hw4}
  chmod a+rx "$DESK"
  unzip -q "$HOMEWORK_BUILD/autograder.zip" -d "$site/source"
  cp "$site/source/run_autograder" "$site/"
  lend_objects "$site/source/matmul-lab"
  find "$site/source/matmul-lab" -type f -exec touch -r "$site/run_autograder" {} +
  bash "$site/source/setup.sh"
  [[ ! -e $site/source/matmul-lab/homework/solution.cu ]]
  results() {
    "$site/run_autograder" && node -p "const { score, tests, output } = require('$site/results/results.json');
      [score, ...tests.map((test) => test.name + ' ' + test.status), output].join()"
  }

  run -0 results
  assert_contains "the solution was not found"
  cp "$STARTER" "$site/submission/hw4/My Kernel.CU"
  run -0 results
  assert_contains "25,n = 16 passed,n = 17 passed,Correct: 25 points. Speed is graded later"
  rm "$site"/submission/hw4/*
  cp "$ROOT/$CLASS"/{common.cuh,no_edge_test.cu} "$site/submission/"
  run -0 results
  assert_matches '^0,n = 16 passed,n = 17 failed,.*no_edge_test.cu:6: '
}

@test "the students' copy is refused while the key or the baseline lies under another name" {
  mkdir lab
  cp -R "$ROOT"/{Makefile,homework,scripts,docs} lab/
  for secret in solution baseline; do
    sed 's/^  /\t/; 3d' "$ROOT/homework/$secret.cu" >lab/homework/matmul_kernel.cu
    run -1 lab/scripts/student_dist.sh students.tar.gz
    assert_contains "homework/matmul_kernel.cu holds homework/$secret.cu"
  done
  [[ ! -e students.tar.gz ]]
}

@test "a folder with no submissions is named" {
  run -2 gradebook
  assert_contains "class holds no STUDENT/"
  run -2 gradebook SUBMISSIONS=
  assert_contains "make gradebook SUBMISSIONS=DIR"
}
