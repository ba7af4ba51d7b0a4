# A session with the homework's targets, with its times masked. homework.txt is 662f52b's output.
# shellcheck shell=bash

homework_session() {
  local step
  while read -r -a step; do
    echo "\$ make ${step[*]}"
    FAULT=${step[0]} homework_make "${step[@]:1}" 2>&1 </dev/null
    echo "status $?"
  done <<'STEPS' | sed -E '/^make.*: \*\*\*/d; s/[0-9]\.[0-9]{6}/T/g; s/(T +T) +[0-9.]+/\1 R/; s|write .*/|write |'
none 128
odd-corner 9
none grade T_FULL=100.0 T_ZERO=200 T_BONUS=50
sleep grade T_FULL=.01 T_ZERO=0.02 T_BONUS=0.005
crash grade TIMED_SIZE=8 GRADE_SIZES=
none grade T_FULL=0,2
none grade T_FULL=0.3
none grade TIMED_SIZE=23171
none homework-times SOLUTIONS=tests/homework/mock_solution.cpp
crash homework-times SOLUTIONS=tests/homework/mock_solution.cpp
STEPS
}
