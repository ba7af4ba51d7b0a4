#!/usr/bin/env bats
# Older compilers: CUDA 12.0 for the Quadro K620 (5.0), the P400 (6.1) and the H100 (9.0), and
# GCC 9.4. `make test-all` gets both from conda-forge.

load ../helpers
load ../cli/build_helpers

with_cuda12() { make "$JOBS" NVCC="$CUDA12_NVCC" ARCH="50 61 90" "$@"; }

setup_file() {
  copy_sources "$PROJECT"
  cp -Rp "$ROOT/tests" "$PROJECT/"
  [[ -z ${CUDA12_NVCC-} ]] || (cd "$PROJECT" && with_cuda12 all homework-programs)
}

setup() { cd "$PROJECT" || return; }

skip_without_cuda12() { [[ -n ${CUDA12_NVCC-} ]] || skip "CUDA 12.0 is not installed"; }

@test "CUDA 12.0 builds the lab, and that build's emulator is right" {
  skip_without_cuda12
  run -0 ./matmul16 --describe --device cpu
  assert_matches '^toolkit: 12\.0'
  assert_emulator_is_right
}

@test "the CUDA 12.0 build holds machine code for capabilities 5.0, 6.1 and 9.0" {
  skip_without_cuda12
  skip_without cuobjdump
  for program in matmul16 build/solutions/*; do
    run -0 cuobjdump --list-elf "$program"
    for capability in 50 61 90; do assert_matches "\.sm_${capability}a?\.cubin$"; done
  done
}

@test "CUDA 12.0 builds each homework solution" {
  skip_without_cuda12
  for source in homework/*.cu; do
    run -0 "build/solutions/$(basename "$source" .cu)" --reference tests/samples/homework/{in,out}put_5.dat
    assert_contains "Solution: $source"
  done
}

@test "another ARCH or NVCC, or a change in any header, makes a GPU build out of date" {
  skip_without_cuda12
  with_cuda12 -q
  run -1 with_cuda12 -q ARCH=61
  run -1 with_cuda12 -q NVCC=
  # shellcheck disable=SC2016  # for make to expand
  local built=(--eval '.SECONDEXPANSION:' --eval 'it: all $$(EMULATOR_FILES) $$(PROFILER) $$(OBJ)/measure_card' it)
  with_cuda12 "${built[@]}"
  with_cuda12 -q "${built[@]}"
  while IFS= read -r header; do
    run with_cuda12 -q -W "$header" "${built[@]}"
    [[ $status -eq 1 ]] || fail "nothing is rebuilt after $header changes"
  done < <(find src kernels -name '*.h' -o -name '*.cuh')
}

@test "a capability that the toolkit lacks is refused at once, with those it has" {
  skip_without_cuda12
  run -2 with_cuda12 ARCH=30
  assert_matches 'ARCH=30: .* 50 .* 61 '
}

@test "with CXX, CUDA 12.0 needs nothing of a default GCC that it cannot use" {
  skip_without_cuda12
  [[ -n ${GXX9-} ]] || skip "GCC 9.4 is not installed"
  mkdir "$BATS_TEST_TMPDIR/bin"
  ln -s "$(type -P false)" "$BATS_TEST_TMPDIR/bin/gcc"
  ln -s "$(type -P false)" "$BATS_TEST_TMPDIR/bin/g++"
  PATH=$BATS_TEST_TMPDIR/bin:$PATH
  # shellcheck disable=SC2016  # for make to expand
  objects=$(with_cuda12 -s CXX="$GXX9" --eval 'objects: ; @echo $(OBJ)' objects)
  with_cuda12 CXX="$GXX9" "$objects"/{matmul16.o,src/gpu.o}
  grep -qa 'slice needs CUDA 12.4' "$objects/src/gpu.o"
}

@test "GCC 9.4 builds the lab and the homework's driver, and that build's emulator is right" {
  [[ -n ${GXX9-} ]] || skip "GCC 9.4 is not installed"
  copy_sources "$BATS_TEST_TMPDIR"
  cd "$BATS_TEST_TMPDIR"
  make "$JOBS" NVCC= CXX="$GXX9" CXXFLAGS=-O0 all homework
  assert_emulator_is_right
  build/homework --reference "$ROOT"/tests/samples/homework/{in,out}put_5.dat
}
