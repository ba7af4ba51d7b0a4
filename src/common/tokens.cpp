#include "src/common/tokens.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>

#include "src/common/format.h"
#include "src/common/text.h"

namespace {

constexpr std::size_t NONE = std::string_view::npos;

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }

bool is_in_word(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || byte > 127;
}

std::size_t end_of(std::string_view text, std::string_view wanted, std::size_t from) {
  const std::size_t at = text.find(wanted, from);
  return at == NONE ? text.size() : at + wanted.size();
}

std::size_t end_of_quotes(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  while (at < text.size() && text[at] != text[start] && text[at] != '\n') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return at < text.size() && text[at] == text[start] ? at + 1 : std::min(at, text.size());
}

std::size_t end_of_number(std::string_view text, std::size_t at) {
  const auto goes_on = [&] {
    const bool is_exponents_sign =
        contains("+-", text.substr(at, 1)) && (text[at - 1] | ' ') == 'e';
    return is_in_word(text[at]) || text[at] == '\'' || text[at] == '.' || is_exponents_sign;
  };
  while (at < text.size() && goes_on()) ++at;
  return at;
}

std::size_t end_of_token(std::string_view text, std::size_t start) {
  if (text[start] == '"' || text[start] == '\'') return end_of_quotes(text, start);
  if (is_digit(text[start])) return end_of_number(text, start + 1);
  if (text.substr(start, 2) == "::" || text.substr(start, 2) == "->") return start + 2;
  std::size_t at = start;
  while (at < text.size() && is_in_word(text[at])) ++at;
  if (at == start) return start + 1;
  if (at == text.size() || text[at] != '"' || text[at - 1] != 'R') return at;
  const std::size_t bracket = end_of(text, "(", at);
  return end_of(text, ")" + std::string(text.substr(at + 1, bracket - at - 2)) + '"', bracket);
}

// Follows markers such as: # 12 "/usr/include/stdio.h" 1 3, where 1 enters a file and 3 says that
// it is the system's.
struct Origin {
  void read_directive(std::string_view directive) {
    const std::size_t open = directive.find('"');
    const std::size_t close = directive.rfind('"');
    if (open == close || directive.find_first_of(DIGITS) != 2) return;
    quoted_file = directive.substr(open, close - open + 1);
    line = std::atoi(&directive[2]) - 1;  // the marker's own line ends first
    if (starts_with(directive.substr(close), "\" 1 3")) system_files.insert(quoted_file);
    is_system = system_files.count(quoted_file) != 0;
  }

  std::string_view quoted_file;
  int line = 1;
  bool is_system = false;
  std::set<std::string_view> system_files;
};

}  // namespace

Tokens::Tokens(std::string_view text, Directives directives) : text_(text) {
  constexpr std::string_view BYTE_ORDER_MARK = "\xEF\xBB\xBF";
  Origin origin;
  std::size_t at = starts_with(text, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.size() : 0;
  for (std::size_t end = 0; at < text.size(); at = end) {
    const std::string_view rest = text.substr(at);
    if (rest[0] == '#' && directives == Directives::left_out) {
      end = end_of(text, "\n", at);
      origin.read_directive(text.substr(at, end - at));
    } else if (origin.is_system) {
      end = std::min(text.find("\n#", at), text.size() - 1) + 1;
      continue;
    } else if (starts_with(rest, "//")) {
      end = end_of(text, "\n", at);
    } else if (starts_with(rest, "/*")) {
      end = end_of(text, "*/", at + 2);
    } else {
      end = end_of_token(text, at);
      if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
        tokens_.push_back({text.substr(at, end - at), origin.quoted_file, origin.line, 0});
      }
    }
    origin.line += static_cast<int>(std::count(text.begin() + at, text.begin() + end, '\n'));
  }
  pair_brackets();
}

void Tokens::pair_brackets() {
  std::vector<int> open;
  for (int i = 0; i < size(); ++i) {
    tokens_[i].partner = opens(i) || closes(i) ? size() : i;
    if (opens(i)) open.push_back(i);
    if (!closes(i) || open.empty()) continue;
    tokens_[i].partner = open.back();
    tokens_[open.back()].partner = i;
    open.pop_back();
  }
}

std::string Tokens::file(int i) const {
  std::string path = has(i) ? text_of_literal(tokens_[i].quoted_file) : "";
  while (starts_with(path, "./")) path.erase(0, 2);
  return path;
}

std::size_t Tokens::offset(int i) const {
  return has(i) ? tokens_[i].text.data() - text_.data() : text_.size();
}

bool Tokens::is(int i, std::string_view words) const {
  const std::string_view token = (*this)[i];
  for (std::size_t start = 0, end = 0; end != NONE; start = end + 1) {
    end = words.find(' ', start);
    if (words.substr(start, end - start) == token) return true;
  }
  return false;
}

bool Tokens::spells(int i, std::string_view signs) const {
  return starts_with(text_.substr(offset(i)), signs);
}

bool Tokens::three(int i, std::string_view sign) const {
  return (*this)[i] == sign && (*this)[i + 1] == sign && (*this)[i + 2] == sign;
}

bool Tokens::is_name(int i) const {
  const std::string_view token = (*this)[i];
  return is_in_word(token.front()) && is_in_word(token.back()) && !is_digit(token.front()) &&
         !is(i, "else do return if while for switch constexpr catch");
}

std::string Tokens::spelled(int first, int end) const {
  std::string words;
  for (int i = first; i < std::min(end, size()); ++i) {
    // Characters that touch may be one operator.
    if (i > first && offset(i - 1) + (*this)[i - 1].size() != offset(i)) words += ' ';
    words += (*this)[i];
  }
  return words;
}

std::string Tokens::text_with(const std::map<int, std::string>& replacements) const {
  std::string result;
  std::size_t done = 0;
  for (const auto& [i, text] : replacements) {
    if (!has(i)) continue;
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

std::string text_of_literal(std::string_view literal) {
  std::string text;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] != '\\') {
      text += literal[at];
    } else if (is_digit(literal[++at])) {
      text +=
          static_cast<char>(std::strtol(std::string(literal.substr(at, 3)).c_str(), nullptr, 8));
      at += 2;
    } else {
      text += literal[at] == 'n' ? '\n' : literal[at];
    }
  }
  return text;
}
