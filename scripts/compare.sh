#!/usr/bin/env bash
# Sets data files side by side, on the sizes that they all have. See --help.
exec "$(dirname -- "${BASH_SOURCE[0]}")/matmul-lab" compare "$@"
