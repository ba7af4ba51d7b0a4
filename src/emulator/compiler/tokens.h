// Just enough of C++'s words to find declarations in a kernel's text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kernel_compiler {

// A name, a number, a literal or one other character. It points into the text.
struct Token {
  std::string_view text;
  int line;

  bool is_name() const;
};

// Leaves out comments and directives, and in preprocessed text all that came from a system header
// or from the shim.
std::vector<Token> tokens_of(std::string_view text);

// For an opening bracket of any of the three kinds; tokens.size() if it is never closed.
std::size_t closing_of(const std::vector<Token>& tokens, std::size_t opening);

// As a C++ string literal.
std::string literal_of(std::string_view text);

}  // namespace kernel_compiler
