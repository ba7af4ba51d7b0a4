#!/usr/bin/env bash
# Prints a data file as the plots, the model and the report understand it. See --help.
exec "$(dirname -- "${BASH_SOURCE[0]}")/matmul-lab" read "$@"
