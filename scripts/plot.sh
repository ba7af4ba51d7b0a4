#!/usr/bin/env bash
# Checks a folder of data files, and has plot.gp draw them. See --help.
exec "$(dirname -- "${BASH_SOURCE[0]}")/matmul-lab" plot "$@"
