#include "src/profile/paragraphs.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/common/text.h"

namespace profile {

std::string paragraph(const char* label, const std::string& text) {
  constexpr std::size_t PAGE_WIDTH = 96;
  std::string lines;
  std::string line = format("  %-*s", LABEL_WIDTH - 3, label);
  for (std::string word : words_of(text)) {
    if (line.size() + 1 + word.size() > PAGE_WIDTH) {
      lines += line + '\n';
      line.assign(LABEL_WIDTH - 1, ' ');
    }
    std::replace(word.begin(), word.end(), '~', ' ');
    line += ' ' + word;
  }
  return lines + line + '\n';
}

std::string counted(long long count, const std::string& noun) {
  const char* plural = noun.back() == 's' ? "es" : "s";
  return format("%lld %s%s", count, noun.c_str(), count == 1 ? "" : plural);
}

std::string duration_text(double seconds, char space) {
  if (seconds >= 99.95) return format("%.0f%cs", seconds, space);
  if (seconds >= 0.9995) return format("%.3g%cs", seconds, space);
  return format("%.3g%cms", 1e3 * seconds, space);
}

}  // namespace profile
