#!/usr/bin/env bash
# Fits the model to one sweep, and measures its errors on others.
exec "$(dirname -- "${BASH_SOURCE[0]}")/matmul-lab" judge-model "$@"
