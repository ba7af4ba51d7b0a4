# Runs one of the project's programs that need no nvcc, after bringing it up to date.
# shellcheck shell=bash

root=$(readlink -f -- "${BASH_SOURCE[0]}")
root=${root%/scripts/*}

# Not always, though it is there: an unlike host that shares the folder may have built it.
runs() { "$build/$program" --help &>/dev/null; }

# find_built PROGRAM TARGET SOURCE...: prints its path. PROGRAM and TARGET lie in the build folder.
find_built() (
  program=$1
  cd -- "$root" || exit
  build=${BUILD:-build}
  if ! mkdir -p -- "$build" 2>/dev/null || [[ ! -w $build ]]; then
    runs && exec realpath -- "$build/$program"
    build=${XDG_CACHE_HOME:-$HOME/.cache}/matmul-lab/$(cksum <<<"$root" | tr ' ' -)
  fi
  if ! runs || [[ -n $(find Makefile make "${@:3}" -newer "$build/$program" -print -quit) ]]; then
    runs || echo "Building $build/$program, once. It takes a minute or so." >&2
    if said=$(MAKEFLAGS='' make -s -j"$(nproc)" AS_BEFORE=1 NVCC= BUILD="$build" "$build/$2" 2>&1); then
      touch -- "$build/$program" 2>/dev/null
    elif runs; then # a half-written edit need not stop a plot
      echo "${program##*/} could not be rebuilt, so the earlier one is used. Run make to see why." >&2
    else
      echo "$said" >&2 && exit 1
    fi
  fi
  realpath -- "$build/$program"
)

# built PROGRAM TARGET SOURCE...: the same. An installed copy has no sources to build.
built() {
  if [[ -e $root/Makefile ]]; then find_built "$@" </dev/null; else echo "$root/build/$1"; fi
}
