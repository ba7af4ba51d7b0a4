#!/usr/bin/env bats
# What neither the compiler nor the linker would notice.

load ../helpers

# The linker would merge their destructors and containers, and the program would crash far away.
@test "no two headers define a type of one name outside every namespace" {
  cd "$ROOT"
  names=$(find src tests -name '*.h' -exec sed -s -E -n -e '/^(inline )?namespace .*\{$/,/^\}  \/\/ namespace/d' \
    -e 's/^(struct|class|enum class) ([A-Za-z0-9]+)( final)?( : .*)? \{.*/\2/p' {} +)
  grep -qx Shape <<<"$names"
  assert_equal "$(sort <<<"$names" | uniq -d)" ""
}

@test "every link in the manual leads to a file, and to one of its headings" {
  cd "$ROOT"
  local page link file
  for page in *.md docs/*.md docs/*/*.md; do
    while read -r link; do
      file=${link%%#*}
      file=${file:+$(dirname "$page")/$file}
      [[ -e ${file:=$page} ]] || fail "$page links to $link"
      [[ $link != *'#'* ]] || sed -n 's/^#\+ //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9\n-' |
        grep -qx -- "${link#*#}" || fail "$page links to $link"
    done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
  done
}

@test "the emulator includes nothing but itself and src/common" {
  cd "$ROOT"
  assert_equal "$(grep -rhoP '#include "\K(src|homework|kernels)/[a-z]+' src/emulator | sort -u | xargs)" \
    "src/common src/emulator"
}
