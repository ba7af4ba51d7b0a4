#!/usr/bin/env bash
# Checks a built homework program at many sizes, times it, and gives its score.
exec "$(dirname -- "$0")/grader.sh" grade "$@"
