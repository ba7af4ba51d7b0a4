#include "src/common/text.h"

#include <iconv.h>

#include <cctype>
#include <charconv>
#include <climits>
#include <cstring>

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_one_of(const std::string& word, const std::string& list) {
  for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = list.find(' ', start);
    if (list.compare(start, end - start, word) == 0) return true;
  }
  return false;
}

std::string trimmed(const std::string& text, const char* unwanted) {
  const size_t first = text.find_first_not_of(unwanted);
  if (first == std::string::npos) return "";
  return text.substr(first, text.find_last_not_of(unwanted) + 1 - first);
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = std::tolower(static_cast<unsigned char>(letter));
  return text;
}

std::string replaced(const std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    result.append(text, done, at - done).append(to);
  }
  return result.append(text, done);
}

std::string joined(const std::vector<std::string>& parts, const std::string& separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); i++) text += (i > 0 ? separator : "") + parts[i];
  return text;
}

std::vector<std::string> words_of(const std::string& text, const char* separators) {
  std::vector<std::string> words;
  size_t end = 0;
  for (size_t start = 0; (start = text.find_first_not_of(separators, end)) != std::string::npos;) {
    end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines = split(replaced(replaced(text, "\r\n", "\n"), "\r", "\n"), '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string printable(const std::string& text) {
  std::string from = text;
  std::string to = text;
  char* in = from.data();
  char* out = to.data();
  size_t left = from.size();
  size_t room = to.size();
  iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-8");
  iconv(converter, &in, &left, &out, &room);
  iconv_close(converter);
  to.resize(to.size() - room);
  for (char& letter : to) {
    if (std::iscntrl(static_cast<unsigned char>(letter))) letter = '?';
  }
  return to;
}

bool counts_before(const std::string& a, const std::string& b) {
  // A number's length goes in front of it, so that a longer one sorts later.
  const auto key = [](const std::string& name) {
    std::string result;
    for (size_t at = 0; at < name.size();) {
      while (name[at] == '0' && std::isdigit(static_cast<unsigned char>(name[at + 1]))) at++;
      const size_t digits = std::strspn(&name[at], DIGITS);
      if (digits > 0) result += {'0', static_cast<char>(digits)};
      result += lower_case(name.substr(at, digits > 0 ? digits : 1));
      at += digits > 0 ? digits : 1;
    }
    return std::pair(result, name);
  };
  return key(a) < key(b);
}

std::optional<long long> whole_number(const std::string& word) {
  if (word.empty() || word.find_first_not_of("0123456789") != std::string::npos) return {};
  long long number = LLONG_MAX;  // from_chars leaves it alone on overflow
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}
