// Just enough of C++'s words to find declarations and loops in a kernel's text.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// A name, a number, a literal or one other character. It points into the text.
struct Token {
  std::string_view text;
  int line;

  bool is_name() const;
};

enum class Directives { left_out, kept };

// Leaves out comments, and in preprocessed text all that came from a system header or from the
// shim.
std::vector<Token> tokens_of(std::string_view text, Directives directives = Directives::left_out);

// 1 for an opening bracket of any of the three kinds, -1 for a closing one, and otherwise 0.
int nesting_of(std::string_view token);

// The bracket that pairs with the one at `at`, in either direction. With none, it is beyond the
// end.
std::size_t partner_of(const std::vector<Token>& tokens, std::size_t at);

// A text's tokens, with :: and -> whole, for replacing some. Each < and > is a token of its own,
// so `<< <`, as some editors write it, is the same as `<<<`.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  int size() const { return static_cast<int>(tokens_.size()); }
  // Beyond either end there are semicolons.
  std::string_view operator[](int i) const { return i >= 0 && i < size() ? tokens_[i].text : ";"; }

  bool three(int i, std::string_view sign) const;
  bool is_name(int i) const;
  bool opens(int i) const { return nesting_of((*this)[i]) > 0; }
  bool closes(int i) const { return nesting_of((*this)[i]) < 0; }
  int partner(int i) const { return static_cast<int>(partner_of(tokens_, i)); }

  std::string text_with(const std::map<int, std::string>& replacements) const;

 private:
  std::size_t offset(int i) const { return tokens_[i].text.data() - text_.data(); }

  std::string_view text_;
  std::vector<Token> tokens_;
};

// As a C++ string literal.
std::string literal_of(std::string_view text);
