# Compares a gradebook with the file NAME.verdict that lies beside each sample solution. That has a
# pattern for the status on the emulator, one for a GPU, and perhaps one for what the emulator says.
# shellcheck shell=bash

# check_verdicts SAMPLES RESULTS emulator|gpu: prints the rows that are not as expected.
check_verdicts() {
  local file name row says failed=0
  for file in "$1"/*.verdict; do
    name=$(basename "$file" .verdict)
    row=$(grep "^$name," "$2/gradebook.csv")
    says=''
    [[ $3 == gpu ]] || says=$(sed -n 's/^says: //p' "$file")
    grep -Eq "^$name,($(sed -n "s/^$3: //p" "$file"))," <<<"$row" && grep -Eq -- "$says" <<<"$row" && continue
    printf '%s\n' "$file expects:" "$(<"$file")" "but the row is: $row"
    failed=1
  done
  return "$failed"
}
