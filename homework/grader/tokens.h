// A preprocessed solution as tokens, some of which are to be replaced.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace homework {

// Each < and > is a token of its own, so `<< <`, as some editors write it, is the same as `<<<`.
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

}  // namespace homework
