#!/usr/bin/env bats
# make dist and make install, as an instructor uses them. The builds are CPU-only.

load ../helpers
load ../cli/build_helpers

setup_file() {
  make -s -C "$ROOT" dist NVCC= BUILD="$BATS_FILE_TMPDIR"
  "$ROOT/scripts/cpu-nvcc" --version
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  tarball=$BATS_FILE_TMPDIR/matmul-lab.tar.gz
  programs=("$ROOT"/{build/matmul-lab,build/emulator,matmul16})
}

# install_and_remove SOURCE PREFIX
install_and_remove() {
  lend_objects "$1"
  find "$1" -path "$1/build/*" -exec touch -d "$(date -Ins)" {} +
  (umask 077 && make -s -j2 -C "$1" install NVCC= PREFIX="$2" >/dev/null)
  rm -rf "$1"
}

# Collects and plots in an empty folder, and checks that the installed copy is not written to.
# use_installed_lab PREFIX REVISION
use_installed_lab() {
  local before && before=$(find "$1" -type f -exec cksum {} + | sort)
  PATH=$1/bin:$PATH
  mkdir 'my lab'
  cd 'my lab' || return

  run matmul16 10 --device cpu
  assert_status 0
  assert_contains 'Shared kernel time'

  run matmul-collect --device cpu --range 14:18
  assert_status 0
  assert_matches "^For every view.*matmul-plot'? data$"
  assert_equal "$(echo data/*.CPU.*)" "$(echo data/{Global,Shared}.CPU.{08,16,32})"
  grep -qx "# revision: $2" data/Global.CPU.16

  run matmul-collect --range abc
  assert_status 2
  assert_matches '^matmul-collect: --range'

  cp "$ROOT/tests/samples/programs/ordinary_cpp.cu" .
  NVCC='' cpu-nvcc ordinary_cpp.cu
  run -0 ./a.out
  assert_contains '3 1.5'

  skip_without gnuplot
  run matmul-plot
  assert_status 0
  grep -q '<svg' plots/*CPU*.svg
  assert_equal "$(find plots -name '*.png' -size 0)" ''
  assert_equal "$(find "$1" -type f -exec cksum {} + | sort)" "$before"
}

@test "the tarball holds the project in one folder, and nobody's results or builds" {
  run tar -tzf "$tarball"
  assert_equal "$(cut -d / -f 1 <<<"$output" | sort -u)" matmul-lab
  assert_matches '^matmul-lab/data/reference/Global\.'
  assert_equal "$(grep -E '^matmul-lab/(build|plots|\.git/|matmul[0-9]|data/(logs|[A-Z]))' <<<"$output")" ''
}

@test "the tarball leaves out no file that git tracks" {
  [[ -e $ROOT/.git ]] || skip 'this is not a git checkout'
  assert_equal "$(git -C "$ROOT" ls-files | grep -vxF -f <(tar -tzf "$tarball" | cut -d / -f 2-))" ''
}

@test "installed from the tarball, the commands collect, plot and emulate after the sources are gone" {
  tar -xzf "$tarball"
  local revision && revision=$(<matmul-lab/scripts/REVISION)
  install_and_remove matmul-lab "$PWD/the lab's tools"
  assert_equal "$(find "$PWD/the lab's tools" ! -type l ! -perm -004)" ''
  use_installed_lab "$PWD/the lab's tools" "$revision"
}

@test "installed from a clone by git URL, and then moved, they do the same" {
  [[ -e $ROOT/.git ]] || skip 'this is not a git checkout'
  git clone --quiet "file://$ROOT" clone
  [[ -z $(git -C "$ROOT" status --porcelain) ]] || skip 'the objects at hand are not those of a commit'
  local revision && revision=$(git -C clone describe --always)
  install_and_remove clone "$PWD/prefix"
  mv prefix moved
  use_installed_lab "$PWD/moved" "$revision"
}

@test "installing again drops files of the earlier copy, and uninstall leaves other programs alone" {
  mkdir -p prefix/bin
  touch prefix/bin/other
  "$ROOT/scripts/package.sh" install prefix "${programs[@]}"
  touch prefix/lib/matmul-lab/stale
  HOME=$PWD "$ROOT/scripts/package.sh" install \~/prefix "${programs[@]}"
  [[ ! -e prefix/lib/matmul-lab/stale && -x prefix/bin/matmul-collect ]]
  make -s -C "$ROOT" uninstall NVCC= DESTDIR="$PWD" PREFIX=/prefix
  assert_equal "$(find prefix -mindepth 2)" prefix/bin/other
}

@test "a prefix that cannot be written is refused with the cure" {
  touch file
  run "$ROOT/scripts/package.sh" install file/prefix "${programs[@]}"
  assert_status 1
  assert_contains 'Name a folder of your own'
}
