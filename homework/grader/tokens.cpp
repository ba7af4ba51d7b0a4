#include "homework/grader/tokens.h"

#include "src/common/text.h"
#include "src/emulator/compiler/tokens.h"

namespace homework {

Tokens::Tokens(std::string_view text) : text_(text) {
  for (const kernel_compiler::Token& token : kernel_compiler::tokens_of(text)) {
    const std::string_view pair = tokens_.empty() ? "" : text.substr(offset(size() - 1), 2);
    if ((pair == "::" || pair == "->") && tokens_.back().size() == 1) {
      tokens_.back() = pair;
    } else {
      tokens_.push_back(token.text);
    }
  }
}

bool Tokens::three(int i, std::string_view sign) const {
  return (*this)[i] == sign && (*this)[i + 1] == sign && (*this)[i + 2] == sign;
}

bool Tokens::is_name(int i) const {
  return kernel_compiler::Token{(*this)[i], 0}.is_name() &&
         !is_one_of(std::string((*this)[i]), "else do return if while for switch constexpr catch");
}

bool Tokens::opens(int i) const { return contains("([{", (*this)[i]); }
bool Tokens::closes(int i) const { return contains(")]}", (*this)[i]); }

int Tokens::partner(int i) const {
  const int step = opens(i) ? 1 : -1;
  for (int depth = 0; i >= 0 && i < size(); i += step) {
    depth += static_cast<int>(opens(i)) - static_cast<int>(closes(i));
    if (depth == 0) break;
  }
  return i;
}

std::string Tokens::text_with(const std::map<int, std::string>& replacements) const {
  std::string result;
  std::size_t done = 0;
  for (const auto& [i, text] : replacements) {
    result.append(text_, done, offset(i) - done).append(text);
    done = offset(i) + tokens_[i].size();
  }
  return result.append(text_, done);
}

}  // namespace homework
