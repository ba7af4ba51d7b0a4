# Builds in a copy of the sources, so that the checkout's own executables are never touched.
# shellcheck shell=bash
# shellcheck disable=SC2034  # the test files use these

PROJECT="$BATS_FILE_TMPDIR/a project"
JOBS=-j$(getconf _NPROCESSORS_ONLN)

# The copy gets no choice of toolkit from the make that runs the tests.
unset NVCC ARCH BUILD BIN MATMUL_BIN

# With the objects that g++ made, which spares minutes: make still judges whether they are fresh.
copy_sources() {
  mkdir -p "$1"
  cp -Rp "$ROOT"/{Makefile,matmul.cu,homework,kernels,make,experiments,scripts,src} "$1/"
  lend_objects "$1"
}

lend_objects() {
  local objects
  # shellcheck disable=SC2016  # for make to expand
  objects=$(make -s -C "$ROOT" NVCC= --eval 'objects: ; @echo $(HOST_OBJ)' objects)
  [[ -d $ROOT/$objects ]] || return 0
  mkdir -p "$1/$objects"
  find "$ROOT/$objects" -mindepth 1 -maxdepth 1 ! -name '*tests*' -exec cp -Rp -t "$1/$objects" {} +
}

# Takes nvcc off the PATH, and out of the usual place where the copy in this folder would look.
hide_nvcc() {
  local nvcc links
  while nvcc=$(command -v nvcc); do
    links=$(mktemp -d "$BATS_FILE_TMPDIR/without-nvcc.XXXXXX")
    ln -s "${nvcc%/nvcc}"/* "$links/" && rm "$links/nvcc" || return
    PATH=$(tr : '\n' <<<"$PATH" | while IFS= read -r folder; do
      if [[ $folder -ef ${nvcc%/nvcc} ]]; then folder=$links; fi
      echo "$folder"
    done | paste -sd:)
  done
  if grep -q /usr/local/cuda make/toolchain.mk; then
    sed -i 's|/usr/local/cuda|/no/cuda|' make/toolchain.mk
  fi
}

# Each executable's emulator checks every kernel, in all three types, on a ragged shape.
assert_emulator_is_right() {
  local executable type kernel
  for executable in matmul08 matmul16 matmul32; do
    for type in float double int; do
      run -0 "./$executable" 37x45x50 --device cpu --kernels all --type "$type" --csv
      for kernel in global shared registers yours; do
        assert_matches "^$kernel,CPU,.*,ok,"
      done
    done
  done
}
