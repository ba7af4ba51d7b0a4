#!/usr/bin/env bash
# Times built homework programs side by side, on the same files.
root=$(dirname -- "$0")/../..
[[ -x $root/build/homework-grader ]] || make -s -C "$root" NVCC= build/homework-grader >&2 || exit
exec "$root/build/homework-grader" times "$@"
