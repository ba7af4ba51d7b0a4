#!/usr/bin/env bash
# Fits the model of docs/model.md to one data file, and predicts other sizes from it.
exec "$(dirname -- "${BASH_SOURCE[0]}")/matmul-lab" predict "$@"
