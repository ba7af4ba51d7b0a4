#!/usr/bin/env bash
# What "make emulate" does. FILE, ARGS, NVCCOPTIONS, PROFILE and CARD come in the environment.
set -euo pipefail

[[ $# == 1 && $1 != -* && -n ${FILE-} ]] || {
  echo 'Usage: make emulate FILE=mine.cu [ARGS="512 3"] [NVCCOPTIONS="-I include -DTILE=32"] [PROFILE=1 [CARD=T4]]' >&2
  exit 2
}

# FILE is one name, whatever is in it, or else several.
files=("$FILE")
[[ -e $FILE ]] || read -ra files <<<"$FILE"
read -ra options <<<"${NVCCOPTIONS-}"
read -ra arguments <<<"${ARGS-}"
[[ ${PROFILE:-0} == 0 ]] || options+=(--profile)
export CPU_NVCC_CARD=${CARD:-${CPU_NVCC_CARD-}}

folder=$(mktemp -d)
trap 'rm -rf -- "$folder"' EXIT
"$1" -O1 --extended-lambda "${options[@]}" "${files[@]/#-/./-}" -o "$folder/program"
"$folder/program" "${arguments[@]}"
