#include "src/common/tokens.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "src/common/format.h"
#include "src/common/text.h"

namespace {

constexpr std::size_t NONE = std::string_view::npos;

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t after(std::string_view text, std::string_view wanted, std::size_t from) {
  const std::size_t at = text.find(wanted, from);
  return at == NONE ? text.size() : at + wanted.size();
}

std::size_t end_of_quotes(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != text[start] && text[at] != '\n') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

std::size_t end_of_token(std::string_view text, std::size_t start) {
  if (text[start] == '"' || text[start] == '\'') return end_of_quotes(text, start);
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[start])) != 0;
  std::size_t at = start;
  while (at < text.size() && (is_in_word(text[at]) || (is_number && text[at] == '\''))) ++at;
  if (at == start) return start + 1;
  if (at == text.size() || text[at] != '"' || text[at - 1] != 'R') return at;
  const std::size_t bracket = after(text, "(", at);
  return after(text, ")" + std::string(text.substr(at + 1, bracket - at - 2)) + '"', bracket);
}

// Follows markers such as: # 12 "/usr/include/stdio.h" 1 3, where 1 enters a file and 3 says that
// it is the system's.
class Origin {
 public:
  void read_directive(std::string_view line) {
    const std::size_t open = line.find('"');
    const std::size_t close = line.rfind('"');
    if (open == close || line.find_first_of(DIGITS) != 2) return;
    const std::string_view file = line.substr(open, close - open);
    if (starts_with(line.substr(close), "\" 1 3")) system_files_.insert(file);
    is_kernels_own_ = system_files_.count(file) == 0 && !contains(file, "src/emulator/");
  }
  bool is_kernels_own() const { return is_kernels_own_; }

 private:
  std::set<std::string_view> system_files_;
  bool is_kernels_own_ = true;
};

}  // namespace

bool Token::is_name() const {
  return is_in_word(text.front()) && is_in_word(text.back()) &&
         std::isdigit(static_cast<unsigned char>(text.front())) == 0;
}

std::vector<Token> tokens_of(std::string_view text, Directives directives) {
  std::vector<Token> tokens;
  Origin origin;
  int line = 1;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '#' && directives == Directives::left_out) {
      end = after(text, "\n", at);
      origin.read_directive(text.substr(at, end - at));
    } else if (!origin.is_kernels_own() || starts_with(rest, "//")) {
      end = after(text, "\n", at);
    } else if (starts_with(rest, "/*")) {
      end = after(text, "*/", at + 2);
    } else {
      end = end_of_token(text, at);
      const bool is_space = std::isspace(static_cast<unsigned char>(rest[0])) != 0;
      if (!is_space) tokens.push_back({text.substr(at, end - at), line});
    }
    line += static_cast<int>(std::count(text.begin() + at, text.begin() + end, '\n'));
  }
  return tokens;
}

int nesting_of(std::string_view token) {
  return contains("([{", token) ? 1 : contains(")]}", token) ? -1 : 0;
}

std::size_t partner_of(const std::vector<Token>& tokens, std::size_t at) {
  const int step = at < tokens.size() ? nesting_of(tokens[at].text) : 0;
  for (int depth = 0; at < tokens.size(); at += step) {
    depth += nesting_of(tokens[at].text);
    if (depth == 0) break;
  }
  return at;
}

Tokens::Tokens(std::string_view text) : text_(text) {
  for (const Token& token : tokens_of(text)) {
    const std::string_view pair = tokens_.empty() ? "" : text.substr(offset(size() - 1), 2);
    if ((pair == "::" || pair == "->") && tokens_.back().text.size() == 1) {
      tokens_.back().text = pair;
    } else {
      tokens_.push_back(token);
    }
  }
}

bool Tokens::three(int i, std::string_view sign) const {
  return (*this)[i] == sign && (*this)[i + 1] == sign && (*this)[i + 2] == sign;
}

bool Tokens::is_name(int i) const {
  return Token{(*this)[i], 0}.is_name() &&
         !is_one_of(std::string((*this)[i]), "else do return if while for switch constexpr catch");
}

std::string Tokens::text_with(const std::map<int, std::string>& replacements) const {
  std::string result;
  std::size_t done = 0;
  for (const auto& [i, text] : replacements) {
    result.append(text_, done, offset(i) - done).append(text);
    done = offset(i) + tokens_[i].text.size();
  }
  return result.append(text_, done);
}

std::string literal_of(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    literal += is_plain ? std::string(1, static_cast<char>(c)) : format("\\%03o", c);
  }
  return literal + '"';
}
