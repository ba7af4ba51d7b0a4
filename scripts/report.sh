#!/usr/bin/env bash
# Draws the plots and writes report.html, one page that needs no other file and no network.
exec "$(dirname -- "${BASH_SOURCE[0]}")/matmul-lab" report "$@"
