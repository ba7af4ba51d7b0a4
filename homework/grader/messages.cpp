#include "homework/grader/messages.h"

#include "homework/grader/pattern.h"
#include "src/common/text.h"

namespace homework {

bool tells_of_a_signal(const std::string& line) {
  // Whole lines. A #line can make a complaint begin like one of these, but not end like it too.
  static const Pattern of_signal(
      "^[^ :]+: (fatal|internal compiler) error: "
      "([A-Za-z ]+ signal terminated program [a-z0-9+-]+|ld terminated with signal [^:]*)$|"
      "^nvcc error +: '[^']+' died due to signal [^:]*$");
  return of_signal.is_in(line);
}

std::string first_complaint(const std::vector<std::string>& lines) {
  static const Pattern of_symbol("(undefined reference|multiple definition)[^;]*");
  static const Pattern of_code("(^|[ :])([Ee]rror|fatal) *(#[-0-9D]+)?:");
  for (const std::string& line : lines) {
    if (const auto found = of_symbol.groups_in(line); !found.empty()) return found[0];
    if (of_code.is_in(line) && !tells_of_a_signal(line))
      return line.substr(starts_with(line, "./") ? 2 : 0);
  }
  return "";
}

std::vector<std::string> prerequisites_in(const std::string& rule) {
  constexpr const char* SPACE_IN_NAME = "\x01";
  const std::string text = replaced(replaced(rule, "\\\n", " "), "\\ ", SPACE_IN_NAME);
  const std::string first_rule = text.substr(0, text.find('\n'));
  std::vector<std::string> paths = words_of(first_rule.substr(first_rule.find(':') + 1));
  for (std::string& path : paths)
    path = replaced(replaced(replaced(path, SPACE_IN_NAME, " "), "\\#", "#"), "$$", "$");
  return paths;
}

}  // namespace homework
