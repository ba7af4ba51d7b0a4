#!/usr/bin/env bash
# Gradescope runs this once, as root, in the image that it then starts for each student.
set -euo pipefail
cd -- "$(dirname -- "$0")"
umask 022 # the students' code runs as nobody, and reads what is built here

if ! hash g++ make addr2line unzip 2>/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y g++ make binutils unzip
fi
tar -xzf matmul-lab.tar.gz --no-same-owner
chmod a+rx . ..
mapfile -t settings <settings
make -C matmul-lab -j2 "${settings[@]}" homework-emulator
