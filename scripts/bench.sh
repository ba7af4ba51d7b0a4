#!/usr/bin/env bash
# make bench: every rung beside cuBLAS in one run, as tables and as plots. See --help.
exec "$(dirname -- "${BASH_SOURCE[0]}")/matmul-lab" bench "$@"
