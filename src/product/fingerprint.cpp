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

// The tokens of one declaration or one directive, outside all braces.
using Declaration = std::vector<Token>;

std::string_view word(const Declaration& tokens, std::size_t at) {
  return at < tokens.size() ? tokens[at].text : "";
}

std::size_t end_of_directive(const std::vector<Token>& tokens, std::size_t at) {
  while (at + 1 < tokens.size() &&
         (tokens[at + 1].line == tokens[at].line || tokens[at].text == "\\"))
    ++at;
  return at;
}

std::size_t end_of_declaration(const std::vector<Token>& tokens, std::size_t at) {
  for (int depth = 0; at + 1 < tokens.size(); ++at) {
    depth += nesting_of(tokens[at].text);
    const bool ends_body = tokens[at].text == "}" && tokens[at + 1].text != ";";
    if (depth <= 0 && (ends_body || tokens[at].text == ";")) break;
  }
  return at;
}

// Where the lab keeps its own headers is nothing to a kernel.
bool includes_the_lab(const Declaration& tokens) {
  return word(tokens, 1) == "include" && starts_with(word(tokens, 2), "\"src/");
}

// Leaves out the part under #ifdef BLOCK_SIZE, with which no kernel is compiled.
std::vector<Declaration> declarations_in(const std::string& text) {
  const std::vector<Token> tokens = tokens_of(text, Directives::kept);
  std::vector<Declaration> all;
  int host_depth = 0;
  for (std::size_t at = 0, end = 0; at < tokens.size(); at = end + 1) {
    const bool is_directive = tokens[at].text == "#";
    end = is_directive ? end_of_directive(tokens, at) : end_of_declaration(tokens, at);
    const Declaration one(tokens.begin() + at, tokens.begin() + end + 1);
    const std::string_view directive = is_directive ? word(one, 1) : "";
    if (host_depth > 0 || (directive == "ifdef" && word(one, 2) == "BLOCK_SIZE")) {
      host_depth += starts_with(directive, "if") ? 1 : directive == "endif" ? -1 : 0;
    } else if (!includes_the_lab(one)) {
      all.push_back(one);
    }
  }
  return all;
}

// The name of a macro, a function or a constant. Empty for anything else.
std::string_view name_defined_by(const Declaration& tokens) {
  if (tokens[0].text == "#") return word(tokens, 1) == "define" ? word(tokens, 2) : "";
  std::size_t after_name = 0;
  if (tokens.back().text == "}") {
    const std::size_t before_body = partner_of(tokens, tokens.size() - 1) - 1;
    if (word(tokens, before_body) == ")") after_name = partner_of(tokens, before_body);
  } else {
    const auto count = [&](std::string_view sign) {
      return std::count_if(tokens.begin(), tokens.end(),
                           [&](const Token& token) { return token.text == sign; });
    };
    if (count("=") == 1 && count(",") == 0) {
      while (tokens[after_name].text != "=") ++after_name;
    }
  }
  const bool is_named =
      after_name > 0 && after_name < tokens.size() && tokens[after_name - 1].is_name();
  return is_named ? tokens[after_name - 1].text : "";
}

// One that is not understood may matter, so it counts as used.
std::vector<bool> which_are_used(const std::vector<Declaration>& all,
                                 std::set<std::string_view> names) {
  names.insert("");
  std::vector<bool> used(all.size());
  for (bool found_more = true; found_more;) {
    found_more = false;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (used[i] || names.count(name_defined_by(all[i])) == 0) continue;
      used[i] = found_more = true;
      for (const Token& token : all[i]) names.insert(token.text);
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
  const std::vector<Declaration> all = declarations_in(text);
  const std::vector<bool> used = which_are_used(all, {kernel, tiling});
  std::string words;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!used[i]) continue;
    for (const Token& token : all[i]) {
      words += token.text == kernel ? "multiply" : token.text == tiling ? "tiling" : token.text;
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
