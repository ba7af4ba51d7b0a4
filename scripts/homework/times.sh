#!/usr/bin/env bash
# Times built homework programs side by side, on the same files.
exec "$(dirname -- "$0")/grader.sh" times "$@"
