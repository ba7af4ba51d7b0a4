#!/usr/bin/env bash
# Usage: student_dist.sh TARBALL      (or: make student-dist)
# Packs the sources as "make dist" does, with only what a student runs and reads.
set -euo pipefail
shopt -s extglob
[[ $# == 1 && $1 != -* ]] || { sed -n '2,3s/^# //p' "$0" && exit 2; }

mkdir -p -- "$(dirname -- "$1")"
stage=$(mktemp -d -- "$1.XXXXXX")
trap 'rm -rf -- "$stage"' EXIT
"$(dirname -- "$0")/package.sh" dist "$stage/all.tar.gz" >/dev/null
tar -C "$stage" -xzf "$stage/all.tar.gz"

# Long lines, without their spaces.
telling_lines() { cat -- "$@" | tr -d ' \t\r' | grep -E '.{30}' | sort -u; }

# refuse_copies_of SECRET: a trial may have left it under a name that is handed out.
refuse_copies_of() {
  local file lines
  lines=$(comm -23 <(telling_lines "$1") <(telling_lines homework/matmul.h homework/steps/plain_copies.cuh))
  while IFS= read -r -d '' file; do
    (($(telling_lines "$file" | grep -cxF -- "$lines") * 2 > $(wc -l <<<"$lines"))) || continue
    echo "student_dist.sh: ${file#./} holds homework/${1##*/}, or most of it. Put its own text back." >&2
    exit 1
  done < <(grep -rlIZ matmul_optimized .)
}

(
  cd -- "$stage/matmul-lab"
  cp homework/{solution,baseline}.cu ..
  # Of the homework only what is named stays, so that a new solution is never handed out.
  rm -rf homework/!(matmul.h|matmul_kernel.cu|driver|grader|steps) homework/.[!.]*
  rm -rf docs/!(students|handout|lesson|your-kernel|emulator|homework|commands).md docs/instructors \
    docs/images/!(roofline|double).png CHANGELOG.md tests experiments .ci .clang-* data/reference/{windows,slices} \
    make/{test,dist,student,experiments,checker_tests}.mk scripts/homework/{autograder.sh,gradescope} \
    scripts/{lint,lint.sh,installed,package.sh,student_dist.sh,judge_model.sh,check_*.sh}
  refuse_copies_of ../solution.cu
  refuse_copies_of ../baseline.cu

  sed -E 's,\]\(,](docs/,g; s,docs/\.\./,,g' docs/students.md >README.md
  rm docs/students.md
  # What a page says of the instructors' pages stands at its end.
  sed -i -E '/^<!-- instructors -->$/,$d; s,\]\(students\.md,](../README.md,g' docs/*.md
)

tar -C "$stage" --owner=0 --group=0 --numeric-owner --mode=a+rX,go-w -czf - matmul-lab >"$stage/tarball"
mv -f -- "$stage/tarball" "$1"
echo "Wrote $1"
