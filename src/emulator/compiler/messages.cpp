#include "src/emulator/compiler/messages.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "src/common/text.h"
#include "src/emulator/lacks.h"
#include "src/emulator/source_lines.h"

namespace emulator::compiler {
namespace {

bool is_link_error(const std::string& line) {
  return contains(line, ": undefined reference to") || contains(line, ": multiple definition of");
}

bool is_error(const std::string& line) {
  return !starts_with(line, " ") && (contains(line, ": error") || contains(line, " error: ") ||
                                     starts_with(line, "ptxas error") ||
                                     starts_with(line, "ptxas fatal") || is_link_error(line));
}

bool is_warning(const std::string& line) {
  return !starts_with(line, " ") && contains(line, ": warning: ");
}

// From g++'s "./file:3:7: error: what" or nvcc's "file(3): error: what".
std::string in_one_form(std::string line) {
  if (const std::size_t linker = line.find("ld: ");
      linker != std::string::npos && is_link_error(line))
    line.erase(0, linker + 4);
  while (starts_with(line, "./")) line.erase(0, 2);
  const std::size_t close = line.find("): ");
  const std::size_t open = close == std::string::npos ? std::string::npos : line.rfind('(', close);
  if (open != std::string::npos && close < line.find("error") &&
      line.find_first_not_of(DIGITS, open + 1) == close) {
    line = line.substr(0, open) + ":" + line.substr(open + 1, close - open - 1) +
           line.substr(close + 1);
  }
  return line;
}

// Of a message that begins "file:3: " or "file:3:7: ".
CodeLine place_in(const std::string& message) {
  for (std::size_t colon = 0; (colon = message.find(':', colon + 1)) != std::string::npos;) {
    const std::size_t end = message.find_first_not_of(DIGITS, colon + 1);
    if (end != std::string::npos && end > colon + 1 && message[end] == ':')
      return {message.substr(0, colon), std::atoi(&message[colon + 1])};
  }
  return {};
}

std::string each_once(const std::string& log, const std::string& kind,
                      bool (*is_of_kind)(const std::string&), const std::string& harness) {
  constexpr std::size_t MOST_MESSAGES = 8;
  const auto is_in_harness = [&](const std::string& text) {
    return !harness.empty() && starts_with(text, harness);
  };
  const auto is_authors = [&](const std::string& text) {
    return is_authors_file(place_in(text).file) && !is_in_harness(text);
  };
  std::set<std::string> places;
  std::string brief;
  std::string use;  // g++ says beforehand which line led into a header
  bool is_wanted = false;
  for (const std::string& line : lines_of(log)) {
    const std::string text = in_one_form(line);
    if (is_of_kind(line)) {
      // After a stray brace, all that follows the author's file is wrong too.
      const bool is_sequel = !places.empty() && is_in_harness(text);
      is_wanted = !is_sequel && places.size() < MOST_MESSAGES &&
                  places.insert(text.substr(0, text.find(" " + kind))).second;
      if (is_wanted && !is_authors(text)) brief += use;
    } else if (!starts_with(line, " ") || contains(line, "instantiation of")) {
      is_wanted = false;
      if (contains(line, "required from") && is_authors(text))
        use = text.substr(0, text.find(": ")) + ": this line leads to the next " + kind + "\n";
    }
    if (is_wanted && !contains(line, "detected during")) brief += text + "\n";
  }
  return brief;
}

// g++ puts names between single quotes, and the linker after a backquote.
std::vector<std::string> quoted_names(const std::string& text) {
  const std::vector<std::string> parts = split(replaced(text, "`", "'"), '\'');
  std::vector<std::string> names;
  for (std::size_t part = 1; part < parts.size(); part += 2) names.push_back(parts[part]);
  return names;
}

}  // namespace

std::string first_error(const std::string& log) {
  for (const std::string& line : lines_of(log)) {
    if (is_error(line))
      return replaced(replaced(in_one_form(line), " fatal error:", ""), " error:", "");
  }
  return "";
}

Finding compile_failure(const std::string& log) {
  const CodeLine at = place_in(first_error(log));
  const std::string brief = brief_errors(log);
  return {Finding::Kind::does_not_compile, trimmed(brief.empty() ? log : brief, "\n"), at.file,
          at.line};
}

std::string brief_errors(const std::string& log, const std::string& harness) {
  return each_once(log, "error", is_error, harness);
}

std::string brief_warnings(const std::string& log) {
  const std::string brief = each_once(log, "warning", is_warning, "");
  return brief.empty() ? log : brief;
}

std::optional<Finding> lack_behind(const std::string& log) {
  const std::string error = first_error(log);
  const CodeLine at = place_in(error);
  if (contains(error, "emulated for C++ only"))
    return lack_at("", 0, Lack::other, "its headers in a .c file: rename that to .cu");
  const auto says = [&](const char* words) { return contains(error, words); };
  const auto unknown_names = {"declared",          "is not a",  "does not name",
                              "must be available", "no member", "undefined reference"};
  if (std::none_of(unknown_names.begin(), unknown_names.end(), says)) return std::nullopt;

  const std::size_t words = error.find(": ", at.file.size()) + 1,
                    guess = std::min(error.find("did you mean"), error.size());
  const std::vector<std::string> suggestion = quoted_names(error.substr(guess));
  for (const std::string& quoted : quoted_names(error.substr(words, guess - words))) {
    for (const std::string& name : words_of(quoted.substr(0, quoted.find_first_of("(<")), ": ")) {
      const std::optional<Lack> lack =
          lack_named(name, suggestion.empty() ? "" : suggestion.front());
      if (lack) return lack_at(at.file, at.line, *lack, quoted);
    }
  }
  return std::nullopt;
}

}  // namespace emulator::compiler
