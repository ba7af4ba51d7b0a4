// Just enough of C++'s words to find declarations and loops in a kernel's text.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// Each token is a name, a number, a literal, :: or ->, or one other character. So `<< <`, as some
// editors write it, is the same as `<<<`. Comments are left out, and in preprocessed text so is all
// that came from a system header. The text must outlive its tokens.
class Tokens {
 public:
  enum class Directives { left_out, kept };

  explicit Tokens(std::string_view text, Directives directives = Directives::left_out);

  int size() const { return static_cast<int>(tokens_.size()); }
  // Beyond either end there are semicolons.
  std::string_view operator[](int i) const { return has(i) ? tokens_[i].text : ";"; }

  // As the preprocessor's line markers give them. Without markers the file is empty.
  int line(int i) const { return has(i) ? tokens_[i].line : 1; }
  std::string file(int i) const;
  std::size_t offset(int i) const;

  // Whether the token is one of these words, which are parted by spaces.
  bool is(int i, std::string_view words) const;
  // Whether the text from this token on begins so, as with "+=".
  bool spells(int i, std::string_view signs) const;
  bool three(int i, std::string_view sign) const;
  // A word, but none of those that steer a statement, such as `if` and `return`.
  bool is_name(int i) const;

  // Of brackets of any of the three kinds. One that has no partner gets the place beyond the end.
  bool opens(int i) const { return is(i, "( [ {"); }
  bool closes(int i) const { return is(i, ") ] }"); }
  int partner(int i) const { return has(i) ? tokens_[i].partner : size(); }
  // The next token, past any brackets that open here.
  int after(int i) const { return (opens(i) ? partner(i) : i) + 1; }

  // The tokens from `first` up to `end`, on one line.
  std::string spelled(int first, int end) const;
  std::string text_with(const std::map<int, std::string>& replacements) const;

 private:
  struct Token {
    std::string_view text, quoted_file;
    int line, partner;
  };

  bool has(int i) const { return i >= 0 && i < size(); }
  void pair_brackets();

  std::string_view text_;
  std::vector<Token> tokens_;
};

// To a C++ string literal, and back.
std::string literal_of(std::string_view text);
std::string text_of_literal(std::string_view literal);
