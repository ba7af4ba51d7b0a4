#!/usr/bin/env bats
# --explain against what a GPU measured for kernels that had no part in its design.

load ../helpers

@test "on the unseen kernels, counts, times and advice are as near the GPU's as they must be" {
  run -0 make -s -C "$ROOT" -j2 AS_BEFORE=1 profile-accuracy SETS=unseen
  read -r _ _ passes sectors _ _ median worst faster _ advised < <(grep '^all unseen' <<<"$output" | tr -d '%+.-')
  # In tenths of a percent, and with no help from nvcc.
  ((10#$passes <= 100 && 10#$sectors <= 20))
  ((10#$median <= 150 && 10#$worst <= 400))
  ((advised > 0 && 5 * faster >= 4 * advised))
}
