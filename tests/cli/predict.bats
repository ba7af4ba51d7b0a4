#!/usr/bin/env bats
# The arguments and output of scripts/predict.sh and judge_model.sh. The model has unit tests.

load ../helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  REFERENCE=$ROOT/data/reference
  GLOBAL_8=$REFERENCE/Global.H100-80GBHBM3.08
}

predict() { "$ROOT/scripts/predict.sh" "$@"; }

@test "a two-column file in a folder with an odd name needs only --sms, in any locale" {
  folder="my \`touch x\` data=1"
  mkdir "$folder"
  cut -d ' ' -f 1,2 "$GLOBAL_8" | grep -v '^#' >"$folder/Global.Old.08"
  run -1 predict "$folder/Global.Old.08" 1000
  assert_contains 'Give --sms'
  LC_ALL=de_DE.UTF-8 run -0 --separate-stderr predict "$folder/Global.Old.08" 1000 --sms 132
  assert_matches '^1000 4\.[0-9]{6}e-04$'
  [[ ! -e x ]]
}

@test "--sms predicts a slice from the whole card's file, and the judge finds a slice's files" {
  run -0 predict "$GLOBAL_8" 1600 --sms 14
  assert_matches '^1600 2\.3[0-9]{5}e-02$' # measured: 23 ms
  mkdir fitted
  cp "$GLOBAL_8" fitted
  run -0 "$ROOT/scripts/judge_model.sh" fitted "$REFERENCE/slices"
  assert_matches ' slice72 +0\.[0-9]% '
}

@test "a poor fit is said to be so" {
  sed '/^158. /s/e-03/e-02/' "$GLOBAL_8" >dropped
  run -0 predict dropped --details
  assert_contains '# verdict: poor'
  assert_contains 'predict.sh: the model fits dropped poorly'
}

@test "bad arguments are bad usage" {
  run -2 predict "$GLOBAL_8"
  run -2 predict "$GLOBAL_8" 1,600
  run -2 predict "$GLOBAL_8" 1620:1580
  assert_contains 1620:1580
  run -2 predict "$GLOBAL_8" 1600 --sms 0
  run -2 predict "$GLOBAL_8" 1600 --details
}

@test "the judge prints a row for each window, and fails with nothing to judge" {
  mkdir fitted
  run -1 "$ROOT/scripts/judge_model.sh" fitted
  cp "$GLOBAL_8" fitted
  run -0 "$ROOT/scripts/judge_model.sh" fitted "$REFERENCE"/windows/{1850-1890,2030-2070}
  assert_matches '^Global.H100-80GBHBM3.08 +2030:2070 +0.4% +1.9% '
}
