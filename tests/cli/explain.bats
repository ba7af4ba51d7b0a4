#!/usr/bin/env bats
# --explain, as a user runs it.

load ../helpers

explain() {
  "$ROOT/matmul$1" "${@:2}" --explain --device cpu
}

# Prints the named columns of each row of the CSV in $output.
columns() {
  awk -F, -v names="$*" '
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; count = split(names, name, " "); next }
    { for (i = 1; i <= count; i++) printf "%s%s", $column[name[i]], i < count ? " " : "\n" }' <<<"$output"
}

@test "from 1600 to 1601, block 32 goes from 19 rounds of 50 steps to 20 of 51" {
  run -0 explain 32 1600:1601 --kernels shared --sms 132 --csv
  assert_equal "$(columns n blocks rounds steps last_round_blocks idle_threads)" \
    $'1600 2500 19 50 124 0\n1601 2601 20 51 93 100223'
}

@test "the sentences fill in the grid arithmetic" {
  run -0 explain 16 100 --kernels global --sms 3
  assert_contains '(100 + 15) / 16 = 7'
  assert_contains 'the busiest runs 17'
}

@test "what needs a GPU is unknown, with the option that supplies it" {
  run -0 explain 16 100 --kernels global
  assert_contains 'as in --card T4'
  run -0 explain 16 100 --kernels global --csv
  assert_equal "$(columns rounds occupancy)" 'unknown unknown'
}

@test "occupancy comes from nvcc's count of registers, and is unknown in a build without nvcc" {
  run -0 explain 32 64 --kernels shared --capability 8.6 --csv
  if [[ $(columns registers) == unknown ]]; then
    assert_equal "$(columns occupancy)" unknown
    run -0 explain 32 64 --kernels shared --capability 8.6
    assert_contains 'counted by nvcc'
  else
    assert_equal "$(columns shared_bytes resident_blocks occupancy)" '8192 1 0.666667'
  fi
}

@test "padding takes the extra sectors away and leaves the grid" {
  run -0 explain 08 1601 --kernels shared --csv
  assert_equal "$(columns blocks warp_a_sectors)" '40401 8'
  run -0 explain 08 1601 --kernels shared --csv --pad 32
  assert_equal "$(columns blocks lda warp_a_sectors warp_a_passes)" '40401 1632 4 4'
}

@test "every plain kernel is explained, and no line would mislead a course's grep" {
  run -0 --separate-stderr explain 08 33 --kernels all
  for kernel in uncoalesced naive global shared registers warps yours; do
    assert_contains "Kernel $kernel,"
  done
  refute_contains Global
  refute_contains Shared
}

@test "the largest shapes are explained, in every type" {
  run -0 explain 08 46340 1x1x2000000000 600000x1x1 --kernels global --type double --csv
  assert_equal "$(columns blocks steps)" $'33558849 46340\n1 2000000000\n75000 1'
  run -0 explain 08 600000x1x1 --kernels global --type int
  assert_contains 65535
}

@test "a kernel that cannot be traced is bad usage" {
  run -2 explain 16 64 --kernels cublas
  assert_contains 'not cublas'
}

@test "every CSV column is described in the docs" {
  run -0 explain 08 8 --kernels global --csv
  for name in ${lines[0]//,/ }; do
    name=${name/#b_/a_}
    grep -q "\`${name/#warp_b_/warp_a_}\`" "$ROOT/docs/explain.md" || fail "$name is not described"
  done
}

@test "every --explain command in the lesson runs as printed" {
  mapfile -t commands < <(grep -E '^    (\./matmul|for ).*--explain' "$ROOT/docs/lesson.md")
  ((${#commands[@]} >= 7))
  cd "$ROOT"
  for command in "${commands[@]}"; do
    run -0 bash -ec "$command"
    assert_contains 'Kernel '
  done
}

@test "the time, the worst lines and the advice come last, and the time is called a prediction" {
  run -0 explain 32 1600 --kernels uncoalesced --sms 132 --capability 9.0
  [[ $output == *'One warp'*'  Time '*' ms, limited by global loads. That is a prediction'*Worst*Advice* ]]
  assert_contains 'Worst      kernels/uncoalesced.cu:14: loads of A'
  assert_contains '1. Swap the jobs of threadIdx.x and threadIdx.y'
}

@test "--lines gives each line's array and counts, worst first" {
  run -0 explain 32 1600 --kernels shared --lines --csv
  assert_equal "$(columns file memory array access requests passes_per_request | head -2)" \
    $'matmul.cu shared b_tile load 128000000 1\nmatmul.cu shared a_tile load 32000000 2'
  assert_equal "$(sed -n "$(columns line | head -1)p" "$ROOT/matmul.cu" | grep -c 'sum += a_tile')" 1
  run -2 "$ROOT/matmul32" 64 --lines
  assert_contains '--lines goes with --explain'
}

@test "shared_passes is the card's count, and the earlier columns stay the source's" {
  run -0 explain 32 32 --kernels shared --csv
  assert_equal "$(columns shared_requests shared_passes_per_request shared_instructions shared_passes)" \
    '2112 1 1344 1664'
}

@test "another generation gets no time, and only its own causes" {
  run -0 explain 08 1600 --kernels global --sms 3 --capability 5.0
  assert_contains 'make card-constants'
  assert_contains 'do not keep global loads in L1'
  refute_contains H100
  refute_contains 'bank pass,'
  run -0 explain 08 1600 --kernels global --sms 3 --capability 5.0 --csv
  assert_equal "$(columns predicted_seconds limited_by)" 'unknown unknown'
}

@test "a card is named in any case, with its clock, and each says how far it has been checked" {
  run -0 explain 32 1024 --kernels shared --card 'tesla t4' --clock 900
  [[ $(tr -s ' \n' ' ' <<<"$output") == *'the T4 at 900 MHz. Checked against published times'* ]]
  run -0 explain 32 1024 --kernels shared --card 'RTX 4090'
  assert_contains 'Not checked'
  run -0 explain 32 1024 --kernels uncoalesced --card P400
  assert_contains '1. Swap the jobs'
  refute_contains Predicted
  run -2 explain 32 1024 --card RTX9999
  assert_contains 'is not known'
  run -2 "$ROOT/matmul32" 64 --card T4
}

@test "a measured card's file in cards/ is used by its name, and a broken one is named" {
  cd "$BATS_TEST_TMPDIR" && mkdir cards
  sed 's/^name:.*/name: NVIDIA Z9/; s/^capability:.*/capability: 13.7/' "$ROOT/tests/samples/H100.card" >cards/z.card
  run -0 explain 32 1600 --kernels shared --card z9
  assert_matches '^  Time +0\.9[0-9]* ms'
  assert_contains cards/z.card
  sed -i '/^barrier/d' cards/z.card
  run -1 explain 32 1600 --card z9
  assert_contains 'cards/z.card: barrier is missing'
}
