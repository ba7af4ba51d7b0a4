#!/usr/bin/env bats
# What make says to, and asks of, compilers and systems that are only mocks here. Nothing is built.
# shellcheck disable=SC2016  # for make and the mocks to expand

load ../helpers

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  mkdir bin
  PATH=$PWD/bin:$PATH
  unset NVCC ARCH CXX
}

mock() { printf '#!/bin/sh\n%s\n' "$2" >"bin/$1" && chmod +x "bin/$1"; }

mock_nvcc() {
  mock nvcc "case \$1 in
    --version) echo 'Cuda compilation tools, release ${1%.*}, V$1' ;;
    --list-gpu-code) printf 'sm_%s\\n' 35 50 52 60 61 70 75 80 86 ;;
  esac"
}

# show VARIABLE ARGUMENT...
show() { make -s -C "$ROOT" BIN="$PWD" --eval "show: ; \$(info \$($1))" show "${@:2}"; }

@test "a toolkit whose assembler would fail is refused at once" {
  for version in 10.2.89 11.0.221 11.4.152; do
    mock_nvcc "$version"
    run -2 show GENCODE
    assert_contains "CUDA $version is too old"
  done
}

@test "a student's code is compiled for the virtual architecture of each generation" {
  mock_nvcc 11.5.119
  run -0 show GENCODE_EACH
  assert_equal "$(grep -o 'arch=compute_[0-9]*,code=.sm_[0-9]*' <<<"$output" | tr -cd '0-9\n' | xargs)" \
    "5050 6060 7070 8080"
}

@test "CXX reaches nvcc, also when a script builds later, unless that host lacks it" {
  mock_nvcc 12.0.140
  mock g++-11 'echo eleven'
  [[ $(show NVCCFLAGS) != *-ccbin* ]]
  [[ $(show NVCCFLAGS CXX='env g++-11') == *"-ccbin g++-11 "* ]]
  printf 'matmul-choice:%s\0' "$(show CHOICE CXX=g++-11)" >matmul08
  [[ $(show NVCCFLAGS AS_BEFORE=1) == *"-ccbin g++-11 "* ]]
  rm bin/g++-11
  assert_equal "$(show CXX AS_BEFORE=1)" g++
}

@test "a Mac and an old Bash are each told so in one line" {
  mock bash 'case $2 in *BASH_VERSION*) echo 4.2.46 ;; *) echo Linux ;; esac'
  run -2 show CXX
  assert_equal "${#lines[@]}" 1
  assert_contains "Bash 4.4 or later, and this is 4.2.46"
  rm bin/bash
  mock uname 'echo Darwin'
  run -2 show CXX
  assert_equal "${#lines[@]}" 1
  assert_contains "Linux only"
}

@test "the last build's BLOCKS are kept, whatever executables an earlier one left" {
  printf 'matmul-choice:\0' | tee matmul08 matmul16 >matmul32
  touch -d '1 minute ago' matmul08 matmul16 matmul32
  printf 'matmul-choice:BLOCKS=12,20\0' | tee matmul12 >matmul20
  run -0 show EXECUTABLES AS_BEFORE=1 NVCC=
  assert_equal "$output" "$PWD/matmul12 $PWD/matmul20"

  # A plain make finds its own three up to date, and must still leave its record.
  show STAMP NVCC= | tee matmul08 matmul16 >matmul32
  run -0 show BUILT_OTHERWISE NVCC=
  refute_contains matmul
  touch -d '1 minute ago' matmul08 matmul16 matmul32
  run -0 show BUILT_OTHERWISE NVCC=
  assert_contains matmul08
}

@test "ARCH=native takes the newest known generation for a card that is newer than the toolkit" {
  mock_nvcc 12.0.140
  mock nvidia-smi 'echo 12.0'
  run -0 show GENCODE ARCH=native
  assert_contains 'sm_86,compute_86'
}

@test "a first make lab compiles the fast rungs for this card alone, and another card's for all" {
  mock_nvcc 12.0.140
  mock nvidia-smi 'echo 6.1'
  assert_equal "$(show FIRST_BUILD | xargs)" FAST_ARCH=61
  printf 'matmul-choice:FAST_ARCH=61\0' >matmul08
  assert_equal "$(show FIRST_BUILD | xargs)" FAST_ARCH=61
  mock nvidia-smi 'echo 7.5'
  assert_equal "$(show FIRST_BUILD | xargs)" ''
}
