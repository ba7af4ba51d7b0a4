#!/usr/bin/env bats
# Each linter catches a planted fault, in a copy of the project that holds only the lint scripts.

load ../helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  mkdir scripts page
  cp -R "$ROOT"/scripts/{lint,lint.sh,tools.sh,tools.txt} scripts/
  cp "$ROOT"/.clang-{format,tidy} .
}

@test "badly formatted C++ fails, and only the files named are read" {
  skip_without clang-format
  echo 'int  loose( );' >loose.h
  echo 'int tidy();' >tidy.h
  run -0 scripts/lint.sh tidy.h
  run -1 scripts/lint.sh tidy.h loose.h
  assert_contains "loose.h:1"
}

@test "clang-tidy finds a bug inside a kernel that has inline PTX and a launch" {
  skip_without clang-format clang-tidy "${NVCC-nvcc}"
  cat >half.cu <<'CUDA'
__global__ void half(float* x, int n) {
  asm volatile("mov.f32 %0, 0f00000000;" : "=f"(x[1]));
  x[threadIdx.x] = 1.0F * (n / 2);
}

void start(float* x) { half<<<1, 1>>>(x, 3); }
CUDA
  run -1 scripts/lint.sh half.cu
  assert_matches 'half.cu:3:.*bugprone-integer-division'
  assert_equal "$(grep -c 'error:' <<<"$output")" 1
}

@test "a fault in a sourced shell file is found through the script that sources it" {
  skip_without shellcheck
  printf '%s\n' '#!/bin/bash' '# shellcheck source=part.sh' 'source part.sh' >whole.sh
  # shellcheck disable=SC2016  # the planted fault
  echo 'rm $1' >part.sh
  run -1 scripts/lint.sh part.sh
  assert_contains SC2086
}

@test "JavaScript that breaks its JSDoc types fails" {
  skip_without tsc
  printf '%s\n' '/** @type {number} */' 'const size = "large";' >page/wrong.js
  run -1 scripts/lint.sh page/wrong.js
  assert_contains "not assignable to type 'number'"
}
