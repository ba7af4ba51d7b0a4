#!/usr/bin/env bash
# Usage: autograder.sh ZIP [VARIABLE=VALUE...]      (or: make autograder)
# Packs the students' copy of the lab, which has no key, with the two scripts that Gradescope runs.
set -euo pipefail
[[ $# -ge 1 && $1 != -* ]] || { sed -n '2,3s/^# //p' "$0" && exit 2; }
command -v zip >/dev/null || { echo "autograder.sh: zip is not installed." >&2 && exit 1; }

here=$(dirname -- "$0")
mkdir -p -- "$(dirname -- "$1")"
stage=$(mktemp -d -- "$1.XXXXXX")
trap 'rm -rf -- "$stage"' EXIT

"$here/../student_dist.sh" "$stage/matmul-lab.tar.gz" >/dev/null
cp -- "$here"/gradescope/{setup.sh,run_autograder} "$stage/"
printf '%s\n' NVCC= "${@:2}" >"$stage/settings"
(cd -- "$stage" && zip -q autograder.zip setup.sh run_autograder settings matmul-lab.tar.gz)
mv -f -- "$stage/autograder.zip" "$1"
echo "Wrote $1"
