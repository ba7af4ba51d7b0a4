#!/usr/bin/env bats
# The executables on the emulator at sizes that take seconds, and what nvcc makes of the kernels.

load ../helpers

emulate() { "$ROOT/matmul$1" --device cpu "${@:2}"; }

@test "a float sum of ones stalls, gets no time, and is told why" {
  run emulate 08 1x1x20000000 --fill ones --kernels global --csv
  assert_status 1
  assert_contains "C[0][0] is 16777216 and should be 20000000"
  assert_contains "float's 24 bits, not an indexing bug"
  assert_matches 'global,CPU,8,float,1,1,20000000,,,0,,[0-9.e-]+,wrong'
}

@test "the same sum is right in double and int" {
  for type in double int; do
    run emulate 08 1x1x20000000 --fill ones --kernels global --type $type
    assert_status 0
    assert_contains "ok, every element (error 0)"
  done
}

@test "a product taller or wider than a grid is right, and the limit is named" {
  run emulate 08 600000x1x1 1x600000x1 --kernels global,uncoalesced --check-only
  assert_status 0
  assert_contains "global needs 75000 blocks in y and a grid's limit is 65535"
  assert_contains "uncoalesced needs 75000 blocks"
}

@test "nvcc leaves the naive kernel's stores in its loop, and the global kernel's outside" {
  skip_without nvcc
  # Prints how many stores lie between a label and a branch back to it.
  stores_in_loops() {
    printf '#include "%s"\nauto kernel = multiply_%s<float, 16>;\n' "$1" "$2" >"$BATS_TEST_TMPDIR/one.cu"
    nvcc -std=c++17 -I"$ROOT" -ptx "$BATS_TEST_TMPDIR/one.cu" -o - |
      awk '/^\$L.*:/ { sub(":", ""); before[$1] = stores + 0 }
           /st\.global/ { stores++ }
           /bra/ { sub(";", ""); if ($NF in before) looped += stores - before[$NF] }
           END { print stores ? looped + 0 : "no stores" }'
  }
  [[ $(stores_in_loops kernels/naive.cu naive) =~ ^[1-9] ]]
  assert_equal "$(stores_in_loops matmul.cu global)" 0
}
