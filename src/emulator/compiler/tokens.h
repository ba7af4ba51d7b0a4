// Just enough of C++'s words to find declarations in a kernel's text.
#pragma once

#include <cstddef>
#include <map>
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

// A text's tokens, with :: and -> whole, for replacing some. Each < and > is a token of its own,
// so `<< <`, as some editors write it, is the same as `<<<`.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  int size() const { return static_cast<int>(tokens_.size()); }
  // Beyond either end there are semicolons.
  std::string_view operator[](int i) const { return i >= 0 && i < size() ? tokens_[i] : ";"; }

  bool three(int i, std::string_view sign) const;
  bool is_name(int i) const;
  bool opens(int i) const;
  bool closes(int i) const;
  // The bracket that pairs with the one at i, in either direction.
  int partner(int i) const;

  std::string text_with(const std::map<int, std::string>& replacements) const;

 private:
  std::size_t offset(int i) const { return tokens_[i].data() - text_.data(); }

  std::string_view text_;
  std::vector<std::string_view> tokens_;
};

// As a C++ string literal.
std::string literal_of(std::string_view text);

}  // namespace kernel_compiler
