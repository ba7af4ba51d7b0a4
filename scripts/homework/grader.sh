#!/usr/bin/env bash
# Runs build/homework-grader, after building it if it is missing.
root=$(dirname -- "$0")/../..
[[ -x $root/build/homework-grader ]] || make -s -C "$root" NVCC= build/homework-grader >&2 || exit
exec "$root/build/homework-grader" "$@"
