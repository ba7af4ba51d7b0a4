#include "src/product/fingerprint.h"

#include <algorithm>
#include <cstdint>
#include <set>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"
#include "src/product/blocks.h"

inline namespace product {
namespace {

// One declaration or one directive, outside all braces.
struct Declaration {
  int first, last;
};

int end_of_directive(const Tokens& tokens, int at) {
  while (at + 1 < tokens.size() && (tokens.line(at + 1) == tokens.line(at) || tokens[at] == "\\"))
    ++at;
  return at;
}

int end_of_declaration(const Tokens& tokens, int at) {
  for (; at + 1 < tokens.size(); ++at) {
    if (tokens.opens(at)) at = tokens.partner(at);
    if (tokens[at] == ";" || (tokens[at] == "}" && tokens[at + 1] != ";")) break;
  }
  return std::min(at, tokens.size() - 1);
}

// Leaves out the part under #ifdef BLOCK_SIZE, with which no kernel is compiled.
std::vector<Declaration> declarations_in(const Tokens& tokens) {
  std::vector<Declaration> all;
  int host_depth = 0;
  for (int at = 0, last = 0; at < tokens.size(); at = last + 1) {
    const bool is_directive = tokens[at] == "#";
    last = is_directive ? end_of_directive(tokens, at) : end_of_declaration(tokens, at);
    const std::string_view directive = is_directive ? tokens[at + 1] : "";
    // Where the lab keeps its own headers is nothing to a kernel.
    const bool includes_the_lab = directive == "include" && starts_with(tokens[at + 2], "\"src/");
    if (host_depth > 0 || (directive == "ifdef" && tokens[at + 2] == "BLOCK_SIZE")) {
      host_depth += starts_with(directive, "if") ? 1 : directive == "endif" ? -1 : 0;
    } else if (!includes_the_lab) {
      all.push_back({at, last});
    }
  }
  return all;
}

// The name of a macro, a function or a constant. Empty for anything else.
std::string_view name_defined_by(const Tokens& tokens, Declaration one) {
  if (tokens[one.first] == "#")
    return tokens[one.first + 1] == "define" ? tokens[one.first + 2] : "";
  int after_name = one.first;
  if (tokens[one.last] == "}") {
    const int before_body = tokens.partner(one.last) - 1;
    if (tokens[before_body] == ")") after_name = tokens.partner(before_body);
  } else {
    int signs = 0;
    for (int at = one.first; at < one.last; ++at) {
      signs += tokens.is(at, "= ,") ? 1 : 0;
      if (tokens[at] == "=") after_name = at;
    }
    if (signs != 1) return "";
  }
  return after_name > one.first && tokens.is_name(after_name - 1) ? tokens[after_name - 1] : "";
}

// One that is not understood may matter, so it counts as used.
std::vector<bool> which_are_used(const Tokens& tokens, const std::vector<Declaration>& all,
                                 std::set<std::string_view> names) {
  names.insert("");
  std::vector<bool> used(all.size());
  for (bool found_more = true; found_more;) {
    found_more = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (used[i] || names.count(name_defined_by(tokens, all[i])) == 0) continue;
      used[i] = found_more = true;
      for (int at = all[i].first; at <= all[i].last; ++at) names.insert(tokens[at]);
    }
  }
  return used;
}

bool launches_the_least_grid(const Tiling& tiling) {
  for (const int m : {1, tiling.rows, 5 * tiling.rows + 1}) {
    for (const int n : {1, tiling.cols, 7 * tiling.cols - 1}) {
      const Grid given = grid_for(tiling, m, n);
      const Grid least = least_grid(tiling, m, n);
      if (given.x != least.x || given.y != least.y) return false;
    }
  }
  return true;
}

}  // namespace

std::string fingerprint_of(const std::string& text, const std::string& name) {
  const std::string kernel = "multiply_" + name;
  const std::string tiling = "tiling_" + name;
  const Tokens tokens(text, Tokens::Directives::kept);
  const std::vector<Declaration> all = declarations_in(tokens);
  const std::vector<bool> used = which_are_used(tokens, all, {kernel, tiling});
  std::string words;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (int at = all[i].first; used[i] && at <= all[i].last; ++at) {
      words += tokens[at] == kernel ? "multiply" : tokens[at] == tiling ? "tiling" : tokens[at];
      words += ' ';
    }
  }
  // FNV-1a, since std::hash may change with the compiler, and data files outlive compilers.
  std::uint32_t hash = 2166136261U;
  for (const unsigned char letter : words) hash = (hash ^ letter) * 16777619U;
  return format("%08x", hash);
}

std::string fingerprint_of(const Kernel& kernel) {
  if (kernel.traced == nullptr) return "";
  const KernelCode code = kernel.traced(block_sizes().front());
  return fingerprint_of(code.source, kernel.name) +
         (launches_the_least_grid(code.tiling) ? "" : OTHER_GRID);
}

Grid least_grid(const Tiling& tiling, int m, int n) {
  const int down = (m - 1) / tiling.rows + 1;
  const int across = (n - 1) / tiling.cols + 1;
  return tiling.x_along_rows ? Grid{down, across} : Grid{across, down};
}

}  // namespace product
