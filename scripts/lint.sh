#!/usr/bin/env bash
# Lints all of the project's code, or the files named.
set -uo pipefail

readonly USAGE='Usage: scripts/lint.sh [FILE...]      (or: make lint, which installs the tools first)

  C++ and CUDA   clang-format and clang-tidy (headers are read through the files that include them)
  shell, bats    shellcheck
  JavaScript     tsc, on the JSDoc types; the files of one folder are checked together

clang-format -i FILE mends the format. NVCC names the toolkit whose headers clang-tidy reads.'

all_files() { find . -regex '\./\(\.git\|build\|data\|plots\|result\|tests/samples/homework/\(class\|solutions\)\)' -prune -o -type f -printf '%P\n' | sort; }
in_parallel() { xargs -d '\n' -P "$(nproc)" "$@"; }

check_clang-format() { clang-format --dry-run --Werror "$@"; }
check_clang-tidy() { printf '%s\n' "$@" | in_parallel -n 1 scripts/lint/tidy.sh; }

# A file that is only ever sourced makes sense as part of the scripts that source it.
check_shellcheck() {
  for file; do
    all_files | grep -E '\.(sh|bash|bats)$' | xargs grep -lF "# shellcheck source=$file" || echo "$file"
  done | sort -u | in_parallel -n 4 shellcheck -x --check-sourced
}

check_tsc() {
  local status=0
  while IFS= read -r folder; do
    tsc --allowJs --checkJs --noEmit --strict --target es2020 --moduleResolution node \
      --skipLibCheck scripts/lint/node.d.ts "$folder"/*.js || status=1
  done < <(dirname -- "$@" | sort -u)
  return "$status"
}

root=$(cd "$(dirname "$0")/.." && pwd)
files=() failed=()
for file; do
  case $file in -h | --help) echo "$USAGE" && exit ;; esac
  [[ -f $file ]] || { echo "lint.sh: there is no file \"$file\"." >&2 && exit 2; }
  files+=("$(realpath --relative-base="$root" -- "$file")")
done
cd "$root" || exit
[[ $# -gt 0 ]] || mapfile -t files < <(all_files)
eval "$(scripts/tools.sh --env)"

# check TOOL PATTERN [FILE...]: the files whose names match, and those given.
check() {
  mapfile -t chosen < <(printf '%s\n' "${files[@]}" | grep -E "$2")
  chosen+=("${@:3}")
  [[ ${#chosen[@]} -gt 0 ]] || return 0
  echo "$1: ${#chosen[@]} files"
  scripts/tools.sh --check "$1" && "check_$1" "${chosen[@]}" || failed+=("$1")
}

mapfile -t bare_scripts < <(grep -IlE '^#!/.*[ /](ba)?sh$' "${files[@]}" | grep -v '\.[a-z]*$')
check clang-format '\.(h|cuh|cpp|cu)$'
check shellcheck '\.(sh|bash|bats)$' "${bare_scripts[@]}"
check tsc '\.js$'
check clang-tidy '\.(cpp|cu)$'

[[ ${#failed[@]} -eq 0 ]] || { echo "Lint failed: ${failed[*]}" >&2 && exit 1; }
echo "Lint is clean."
