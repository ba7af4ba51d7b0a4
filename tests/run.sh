#!/usr/bin/env bash
# Runs the tests and adds up the results of GoogleTest, bats and the plain GPU scripts.
set -uo pipefail

usage() {
  cat <<'TEXT'
Usage: tests/run.sh [unit] [gpu] [cli] [slow] [FILE.bats...]

  unit   build/unit_tests
  gpu    build/gpu_tests and tests/gpu/*.sh; needs no bats, gnuplot or network
  cli    tests/cli/*.bats
  slow   tests/slow/*.bats

With no argument, the first three. Installs and builds nothing: `make test` does that first.
BUILD names the build folder. The last line is "N passed, N failed, N skipped".
TEXT
}

root=$(cd "$(dirname "$0")/.." && pwd)
passed=0 skipped=0 failures=() needed_tools=()

count_lines() { grep -Ec -- "$1" "$log"; }

# Shows a command's output as it comes, keeps it in $log, and returns the command's status.
logged() { "$@" </dev/null 2>&1 | tee "$log"; }

# add_failures SUITE STATUS NAMES: a suite that fails without naming a test has crashed.
add_failures() {
  local name
  if [[ -n $3 ]]; then
    while IFS= read -r name; do failures+=("$1: $name"); done <<<"$3"
  elif [[ $2 -ne 0 ]]; then
    failures+=("$1: ended with status $2")
  fi
}

run_googletest() {
  local name=$1 status timing=' \([0-9]+ ms\)$'
  if [[ ! -x $BUILD_FOLDER/$name ]]; then
    failures+=("$name: not built (make ${name/_/-})")
    needed_tools+=(googletest)
    return
  fi
  logged "$BUILD_FOLDER/$name" --gtest_color=no --gtest_print_time=1
  status=$?
  passed=$((passed + $(count_lines "\[       OK \] .*$timing")))
  skipped=$((skipped + $(count_lines "\[  SKIPPED \] .*$timing")))
  add_failures "$name" "$status" "$(sed -En "s/.*\[  FAILED  \] (.*)$timing/\1/p" "$log")"
  if [[ $status -eq 0 && $(count_lines '^\[  PASSED  \]') -eq 0 ]]; then
    failures+=("$name: stopped before its last test")
  fi
}

run_gpu_scripts() {
  local script
  for script in "$root"/tests/gpu/*.sh; do
    [[ -e $script ]] || continue
    echo "== ${script#"$root"/}"
    bash "$script" </dev/null
    case $? in
      0) passed=$((passed + 1)) ;;
      77) skipped=$((skipped + 1)) ;;
      *) failures+=("${script#"$root"/}") ;;
    esac
  done
}

# bats_file FILE: shows its output when it ends, and keeps that and its status in $results.
# shellcheck disable=SC2317  # xargs calls it
bats_file() {
  local kept=$results/${1##*/}
  bats --tap "$1" </dev/null >"$kept" 2>&1
  echo $? >"$kept.status"
  printf '== %s\n%s\n# %d s\n' "${1#"$root"/}" "$(<"$kept")" "$SECONDS"
}

# run_bats JOBS FILE...: through xargs, since a job started with & would ignore Ctrl-C.
run_bats() {
  local file log skips
  needed_tools+=(bats gnuplot)
  if ! command -v bats >/dev/null; then
    failures+=("cli: bats is not installed")
    return
  fi
  printf '%s\0' "${@:2}" | xargs -0 -n 1 -P "$1" \
    bash -c "$(declare -p root results && declare -f bats_file); bats_file \"\$1\"" -
  for file in "${@:2}"; do
    log=$results/${file##*/}
    skips=$(count_lines '^ok [0-9]+ .* # skip')
    skipped=$((skipped + skips))
    passed=$((passed + $(count_lines '^ok [0-9]+ ') - skips))
    add_failures "${file##*/}" "$(cat "$log.status" || echo 1)" "$(sed -En 's/^not ok [0-9]+ //p' "$log")"
  done
}

[[ $# -gt 0 ]] || set -- unit gpu cli
for suite in "$@"; do
  case $suite in
    -h | --help) usage && exit ;;
    unit | gpu | cli | slow) ;;
    *)
      [[ $suite == *.bats && -f $suite ]] && continue
      echo "run.sh: \"$suite\" is not unit, gpu, cli, slow or a .bats file." >&2
      exit 2
      ;;
  esac
done

# BUILD itself stays as it was given: make cannot take a checkout's whole path, which may hold spaces.
BUILD_FOLDER=${BUILD:-build}
[[ $BUILD_FOLDER == /* ]] || BUILD_FOLDER=$root/$BUILD_FOLDER
eval "$(TOOLS_DIR=${TOOLS_DIR:-$BUILD_FOLDER/tools} "$root/scripts/tools.sh" --env)"
# Tests that are about a locale set their own.
unset "${!LC_@}"
# The unit tests are built by now, and what other tests build is not for the sanitizers.
unset SANITIZE
export LANG=C.UTF-8
results=$(mktemp -d) || exit
trap 'rm -rf "$results"' EXIT
log=$results/googletest

for suite in "$@"; do
  case $suite in
    unit) run_googletest unit_tests ;;
    gpu)
      run_googletest gpu_tests
      run_gpu_scripts
      ;;
    cli) run_bats "$(nproc)" "$root"/tests/cli/*.bats ;;
    slow) run_bats 1 "$root"/tests/slow/*.bats ;; # they build on every core, and some start servers
    *) run_bats 1 "$suite" ;;
  esac
done

echo
status=0
if [[ ${#failures[@]} -gt 0 ]]; then
  printf 'FAILED %s\n' "${failures[@]}"
  status=1
fi
if [[ ${#needed_tools[@]} -gt 0 ]]; then
  # shellcheck disable=SC2046  # one word for each tool
  "$root/scripts/tools.sh" --check $(printf '%s\n' "${needed_tools[@]}" | sort -u) 2>&1 || status=1
fi
echo "$passed passed, ${#failures[@]} failed, $skipped skipped"
exit "$status"
