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
