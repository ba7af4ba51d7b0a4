#!/usr/bin/env bats
# The executables as a student runs them, on the emulator.

load ../helpers

emulate() { "$ROOT/matmul$1" --device cpu "${@:2}"; }

needs_no_gpu() {
  [[ $("$ROOT/matmul16" --describe 2>&1) == *"emulated: yes"* ]] || skip "this machine has a GPU"
}

@test "one size prints the lines that course scripts read, and no other holds their words" {
  run emulate 16 40
  assert_status 0
  assert_matches 'Data transfer time = 0\.[0-9]{6,} sec'
  assert_matches 'Speedup = +[0-9]+\.[0-9]{2}'
  assert_contains "3 x 3 blocks of 16 x 16 threads"
  for word in Global Shared; do
    [[ $(grep $word <<<"$output" | awk '{print $5}') =~ ^0\.[0-9]+$ ]] || fail "no one $word time"
  done
}

@test "a small product is printed in whole numbers that multiply out" {
  run emulate 08 3
  assert_status 0
  mismatches=$(awk '/^[ABC] .*=$/ { name = $1; row = 0; next }
    name && /^ +[0-9]/ { row++; for (i = 1; i <= NF; i++) m[name, row, i] = $i }
    END { for (r = 1; r <= 3; r++) for (c = 1; c <= 3; c++) {
            sum = 0; for (i = 1; i <= 3; i++) sum += m["A", r, i] * m["B", i, c]
            bad += sum == 0 || sum != m["C", r, c] }
          print bad }' <<<"$output")
  assert_equal "$mismatches" 0
}

@test "CSV has one row for each size and kernel, and nothing else on standard output" {
  output=$(emulate 32 5:9:2 3x4x5 --kernels shared,tuned,cublas --type double --csv 2>/dev/null)
  assert_equal "$(wc -l <<<"$output")" 9
  assert_contains "kernel,device,block,type,m,n,k,seconds,spread,samples,gflops,error,status"
  assert_matches 'shared,CPU,32,double,3,4,5,[0-9.e-]+,[0-9.]+,1,[0-9.e-]+,[0-9.e+-]+,ok'
  assert_contains "tuned,CPU,auto,double,7,7,7,"
}

@test "several sizes print a table that course scripts will not mistake for time lines" {
  run emulate 16 10:12
  assert_status 0
  assert_equal "$(grep -cE '^ +1[012] +0\.[0-9]+ +0\.[0-9]+ +[0-9.]+$' <<<"$output")" 3
  refute_contains Global
}

@test "bad usage exits 2 and names the argument" {
  for argument in abc -5 1,600 1620:1580 65536 --colour; do
    run emulate 16 "$argument"
    assert_status 2
    assert_contains "\"$argument\""
  done
}

@test "long emulation is refused, naming a size that is accepted" {
  run emulate 16 1580:1620
  assert_status 2
  assert_matches 'One size up to ([0-9]+) fits'
  run emulate 16 "$(sed -n 's/.*up to \([0-9]*\) fits.*/\1/p' <<<"$output")" --describe
  assert_status 0
}

@test "a kernel that cannot run is left out with a reason, and with none left the run fails" {
  run emulate 16 8 --kernels all
  assert_status 0
  assert_contains "tensor is left out: it needs a real GPU"
  assert_contains "Tuned kernel time"
  run emulate 16 8 --kernels tensor
  assert_status 1
}

@test "with no GPU a run says so first, and asking for a GPU is an error" {
  needs_no_gpu
  run "$ROOT/matmul16" 20
  assert_status 0
  assert_equal "${lines[0]}" "matmul16: no NVIDIA GPU here, so the kernels run on the CPU emulator."
  run "$ROOT/matmul16" --device 0
  assert_status 1
  assert_contains "--device cpu"
}

@test "a slice needs a GPU to run on, but none to be explained" {
  run -2 emulate 16 8 --slice 4
  assert_contains "part of a real GPU"
  run -2 emulate 16 8 --slice 4 --sms 4 --explain
  assert_equal "$(emulate 16 100 --explain --csv --slice 4)" "$(emulate 16 100 --explain --csv --sms 4)"
  needs_no_gpu
  run -1 "$ROOT/matmul16" 8 --slice 4
  assert_contains "this machine has none"
}

@test "output that cannot be written is a failure" {
  status=0
  emulate 16 8 >/dev/full 2>"$BATS_TEST_TMPDIR/errors" || status=$?
  output=$(<"$BATS_TEST_TMPDIR/errors")
  assert_status 1
  assert_contains "could not be written"
}

@test "the benchmark runs every rung, and labels emulated times" {
  cd "$BATS_TEST_TMPDIR"
  run "$ROOT/scripts/bench.sh" --device cpu --window 20:22 --sizes 16,32
  assert_status 0
  assert_contains "emulator"
  assert_matches '\| tuned +\|'
  assert_equal "$(grep -c '^registers,' plots/ladder.csv)" 5
  [[ -s plots/ladder.png ]]
}
