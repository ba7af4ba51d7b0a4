#!/usr/bin/env bats
# The Makefile's promises, on a machine with no nvcc. One build serves all; each test edits a copy.

load ../helpers
load build_helpers

# Unoptimised, since only the rules are on trial.
build() { make "$JOBS" CXXFLAGS=-O0 "$@"; }

setup_file() {
  copy_sources "$PROJECT"
  cd "$PROJECT" || return
  hide_nvcc
  build
}

setup() {
  cp -Rp "$PROJECT" "$BATS_TEST_TMPDIR/"
  cd "$BATS_TEST_TMPDIR/a project" || return
  hide_nvcc
}

# edit_yours SED_COMMAND
edit_yours() {
  cp "$ROOT/tests/samples/tiled_yours.cu" kernels/yours.cu
  sed -i "$1" kernels/yours.cu
}

# A compiler that leaves half an output file lying for a while, and then does ACTION.
make_slow_compiler() {
  cat >slow-g++ <<SCRIPT
#!/usr/bin/env bash
for word in "\$@"; do
  if [[ \$previous == -o ]]; then echo half >"\$word" && sleep 0.2 && $1; fi
  previous=\$word
done
exec ${CXX:-g++} "\$@"
SCRIPT
  chmod +x slow-g++
}

@test "with no nvcc, make builds three executables whose emulator is right" {
  assert_emulator_is_right
  run -0 ./matmul16 --describe
  assert_matches '^toolkit: none$'
}

@test "a second make does nothing" {
  build -q
}

@test "a changed variable compiles again" {
  run -0 build -n CXXFLAGS=-O1
  assert_matches '-O1 .*-c matmul.cu'
  assert_matches '-O1 .*-c src/harness/options.cpp'
}

@test "a changed header is compiled, and if that fails the executables stay whole" {
  echo '#error edited' >>src/harness/options.h
  run -2 build
  assert_contains "#error edited"
  ./matmul16 5 --device cpu
}

@test "a block size of 64 does not compile, and says why" {
  # Only matmul.cu's object: the whole harness would be compiled first.
  objects=$(build -s BLOCKS=64 --eval "objects: ; @echo \$(OBJ)" objects)
  run -2 build BLOCKS=64 "$objects/matmul64.o"
  assert_contains "at most 1024 threads"
}

@test "an edit of yours.cu compiles only that kernel" {
  edit_yours ''
  run -0 build
  assert_matches '^ *compile .*yours'
  assert_equal "$(grep '^ *compile ' <<<"$output" | grep -v yours)" ""
  assert_emulator_is_right
}

@test "a wrong edit of yours.cu is told how it is wrong, and gets no time" {
  while IFS='|' read -r edit diagnosis; do
    edit_yours "$edit"
    build
    run -1 ./matmul16 40 --device cpu --kernels yours
    assert_matches "$diagnosis"
    refute_contains "Yours kernel time"
  done <<'TABLE'
s/c\[row \* ldc + col\] = /c[col * ldc + row] = /|transposed
s/if (row < m && col < n) c/if (row < m \/ BLOCK * BLOCK \&\& col < n) c/|never written
/done with these tiles/d|barrier|__syncthreads
TABLE
}

@test "yours.cu may include any library header" {
  edit_yours '1i #include <iostream>\n#include <cuda_runtime.h>\n#ifdef __CUDACC__\n#include <mma.h>\n#endif'
  build
  run -0 ./matmul16 40 --device cpu --kernels yours
  assert_contains "Yours kernel time"
}

@test "a mistake in yours.cu is reported at its line" {
  edit_yours 's/T sum = 0;/T sum = zero;/'
  run -2 build
  assert_matches "kernels/yours.cu:$(grep -n 'sum = zero' kernels/yours.cu | cut -d: -f1):"
}

@test "four builds at once never leave a broken executable, even for a moment" {
  make_slow_compiler true
  edit_yours ''
  builders=()
  for _ in 1 2 3 4; do
    build CXX=./slow-g++ >>log 2>&1 3>&- &
    builders+=($!)
  done
  broken=0 runs=0
  while [[ -n $(jobs -rp) ]]; do
    for executable in matmul08 matmul16 matmul32; do
      "./$executable" 5 --device cpu >/dev/null 2>&1 || broken=$((broken + 1))
      runs=$((runs + 1))
    done
    sleep 0.05
  done
  for builder in "${builders[@]}"; do wait "$builder" || fail "$(<log)"; done
  ((runs > 3))
  assert_equal "$broken" 0
  assert_emulator_is_right
}

@test "a build killed while it writes leaves the executables whole, and the next one finishes" {
  # shellcheck disable=SC2016  # for the compiler to expand: it kills itself and its recipe
  make_slow_compiler 'kill -KILL $PPID $$'
  touch matmul.cu
  run -2 build CXX=./slow-g++
  ./matmul16 5 --device cpu
  build
  assert_emulator_is_right
}

@test "make clean removes what was built and spares data/" {
  mkdir -p data/logs
  echo "1600 0.001" | tee data/Global.Card.16 >data/logs/run.log
  make clean
  assert_equal "$(echo build* matmul*)" "build* matmul.cu"
  assert_equal "$(cat data/Global.Card.16 data/logs/run.log)" $'1600 0.001\n1600 0.001'
}

@test "a host that merely lacks nvcc keeps a GPU build, and only NVCC= replaces it" {
  "$ROOT/matmul16" --describe --device cpu | grep '^toolkit: [0-9]' || skip "there is no GPU build"
  cp "$ROOT"/matmul{08,16,32} .
  touch -t 200101010000 matmul{08,16,32}
  run -0 build
  assert_contains "the GPU build is kept"
  for executable in matmul08 matmul16 matmul32; do cmp "$executable" "$ROOT/$executable"; done

  touch matmul{08,16,32}
  build NVCC=
  run -0 ./matmul16 --describe
  assert_matches '^toolkit: none$'
}

@test "make help has a line for each command of the manual, and no stray ones" {
  run -0 make help
  for target in lab test test-gpu lint bench clean report dist install homework grade remote; do
    assert_matches "^  make $target +[[:alpha:]]"
  done
  refute_contains "@"
}
