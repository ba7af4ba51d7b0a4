#!/usr/bin/env bats
# The Makefile's promises, on a machine with no nvcc. One build serves all; each test edits a copy.

load ../helpers
load ../cli/build_helpers

build() { make "$JOBS" "$@"; }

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

@test "a file that has left its folder stops no later build" {
  echo 'int for_a_while;' >src/plots/a_first_file.cpp
  build
  rm src/plots/a_first_file.cpp
  build
  build -q
}

@test "a changed variable compiles again" {
  run -0 build -n CXXFLAGS=-O1
  assert_matches '-O1 .*-c matmul.cu'
  assert_matches '-O1 .*-c src/harness/'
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

@test "a rung that is edited to take only float costs the rest of its set nothing" {
  sed -i '/^__global__/,/{$/s/{$/{ static_assert(sizeof(T) == 4 \&\& T(0.5) != 0);/' kernels/naive.cu
  build
  run -0 ./matmul16 40 --device cpu --kernels all --type double
  assert_matches 'naive is left out: it does not compile for double'
  assert_contains "Registers kernel time"
  run -0 ./matmul16 40 --device cpu --kernels naive
  build -q
}

@test "two rungs of a set may share a header, whose edits are compiled" {
  printf '#pragma once\nconstexpr int START = 0;\n' >kernels/start.cuh
  sed -i '1i #include "kernels/start.cuh"' kernels/{naive,uncoalesced}.cu
  sed -i 's/T sum = 0;/T sum = START;/' kernels/uncoalesced.cu
  build
  run -0 ./matmul16 40 --device cpu --kernels naive,uncoalesced
  sed -i 's/= 0/= 1/' kernels/start.cuh
  build
  run -1 ./matmul16 40 --device cpu --kernels uncoalesced
}

@test "a mistake in one of the lab's own rungs stops the build, with its line" {
  sed -i 's/T sum = 0;/T sum = zero;/' matmul.cu
  run -2 build
  assert_matches "^matmul.cu:[0-9]+.*error.*zero"
}

@test "yours.cu may include any library header" {
  edit_yours '1i #include <iostream>\n#include <cuda_runtime.h>\n#ifdef __CUDACC__\n#include <mma.h>\n#endif'
  build
  run -0 ./matmul16 40 --device cpu --kernels yours
  assert_contains "Yours kernel time"
}

@test "a mistake in yours.cu is reported at its line" {
  edit_yours 's/T sum = 0;/T sum = zero;/'
  run -0 build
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

@test "a new kernel is one file and one row" {
  sed 's/_yours/_mine/' kernels/yours.cu >kernels/mine.cu
  sed -i '/{"yours",/a {"mine", "my own", PLAIN(mine)},' src/product/kernel_table.cpp
  build
  run -0 ./matmul16 40 --device cpu --kernels all
  assert_contains "Mine kernel time"
  run -0 ./matmul16 40 --explain --kernels mine
  assert_contains "3 x 3 = 9 blocks"
}

@test "with the lesson's edit to blocks_to_cover, --explain gives the grid that is launched" {
  sed -i 's|return (elements + tile - 1) / tile;|return elements / tile;|' matmul.cu
  build ./matmul16
  run -1 ./matmul16 100 --device cpu --kernels global
  assert_contains "6 x 6 blocks"
  output=$(./matmul16 100 --explain --device cpu --kernels global | tr -s ' \n' ' ')
  assert_contains "launches a grid of 6 x 6 = 36 blocks"
  assert_contains "last 4 rows and 4 columns of C undone"
  run -1 ./matmul16 10 --explain --device cpu --kernels global
  assert_contains "no blocks"
}

@test "scripts that build for the user keep the BLOCKS that the executables record" {
  printf 'matmul-choice:BLOCKS=4,8 NVCC=\0' >matmul08
  # shellcheck disable=SC2016  # for make to expand
  run -0 make -s AS_BEFORE=1 --eval 'show: ; @echo $(EXECUTABLES) $(CHOICE)' show
  assert_equal "$output" "./matmul04 ./matmul08 BLOCKS=4,8 NVCC="
}

@test "scripts/matmul-lab starts no make while it is fresh, and rebuilds after an edit" {
  mkdir traps && ln -s "$(type -P false)" traps/make
  run -0 env PATH="$PWD/traps:$PATH" scripts/matmul-lab blocks
  assert_equal "$output" $'08\n16\n32'
  sed -i 's/list the block sizes/edited/' src/commands/blocks.cpp
  run -0 scripts/matmul-lab --help
  assert_contains edited
}

@test "scripts/matmul-lab goes on with the earlier program while a source does not compile" {
  echo 'half written' >>src/commands/blocks.cpp
  run -0 scripts/matmul-lab blocks
  assert_contains "the earlier one is used"
  rm build/matmul-lab
  run -1 scripts/matmul-lab blocks
  assert_contains "src/commands/blocks.cpp:"
}

@test "scripts/matmul-lab builds in BUILD, for four hosts at once, over one that cannot run" {
  mv build elsewhere
  printf '\177ELF' >elsewhere/matmul-lab
  rm elsewhere/host-*/matmul-lab
  for host in 1 2 3 4; do BUILD=elsewhere scripts/matmul-lab blocks >"said.$host" 3>&- & done
  wait
  assert_equal "$(cat said.? | grep -cx 16)" 4
  [[ ! -e build ]]
}

@test "a second account finds a built git checkout up to date, and can run matmul-lab there" {
  [[ $(id -u) -eq 0 ]] || skip "only root can be a second account"
  skip_without git setpriv
  git init -q && git add Makefile && git -c user.name=a -c user.email=a@localhost commit -qm first
  build
  chmod -R a+rX . && chmod a+x "$BATS_RUN_TMPDIR"
  as_nobody() { setpriv --reuid=nobody --regid=nogroup --clear-groups env HOME=/nonexistent "$@"; }
  as_nobody make -q AS_BEFORE=1
  touch kernels/yours.cu
  run -0 as_nobody scripts/matmul-lab blocks
  assert_equal "$output" $'08\n16\n32'
}

@test "names of folders and tags are never run as commands" {
  skip_without git
  # shellcheck disable=SC2016  # must stay as it is
  odd='x `touch RAN` $(shell touch RAN) y'
  mv "$PWD" "../$odd" && cd "../$odd"
  git init -q && git -c user.name=a -c user.email=a@localhost commit -qm first --allow-empty
  git -c user.name=a -c user.email=a@localhost tag -m tag "v'\`>RAN\`'"
  cp "$ROOT/collect_data.sh" .
  make install PREFIX="$PWD/$odd"
  "$odd/bin/matmul16" 5 --device cpu
  make uninstall PREFIX="$PWD/$odd"
  make lint-tools TOOLS_DIR="$odd" -n
  for variable in BUILD ARCH BLOCKS; do
    run -2 make "$variable=$odd"
    assert_contains "$variable cannot hold"
  done
  assert_equal "$(find "$BATS_TEST_TMPDIR" -name RAN)" ""
}
