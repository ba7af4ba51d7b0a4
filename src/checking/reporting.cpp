#include "src/checking/reporting.h"

#include <algorithm>
#include <cctype>
#include <cstdio>

#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/product/sizes.h"

namespace checking {

bool names_a_line(const std::string& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos || text.find_first_of(" \n") < colon) return false;
  const std::size_t end = text.find_first_not_of(DIGITS, colon + 1);
  return end != std::string::npos && end > colon + 1 && text[end] == ':';
}

std::string shape_text(const Shape& shape) {
  if (shape.lda == shape.k && shape.ldb == shape.n && shape.ldc == shape.n) return size_text(shape);
  return size_text(shape) + format(" with lda %d, ldb %d, ldc %d", shape.lda, shape.ldb, shape.ldc);
}

void print_fault(const std::string& text) {
  const std::vector<std::string> lines = lines_of(text);
  const auto first_place = std::find_if(lines.begin(), lines.end(), names_a_line);
  if (first_place != lines.begin()) notice(joined({lines.begin(), first_place}, "\n"));
  std::fflush(stdout);
  for (auto line = first_place; line != lines.end(); ++line) {
    std::fprintf(stderr, "%s%s\n", names_a_line(*line) ? "" : "    ", line->c_str());
  }
}

void FaultPrinter::print(const std::string& kernel, const Shape& shape, const std::string& fault) {
  const std::string opening = kernel + " is wrong at " + size_text(shape) + ":";
  const std::vector<std::string> lines = lines_of(fault);
  const auto place = std::find_if(lines.begin(), lines.end(), names_a_line);
  if (place != lines.end()) {
    // Only the numbers differ between two reports of one fault.
    std::string sense = place->substr(place->find(' '));
    sense.erase(std::remove_if(sense.begin(), sense.end(),
                               [](unsigned char c) { return std::isalpha(c) == 0; }),
                sense.end());
    const std::string where = place->substr(0, place->find(": "));
    const auto [first, is_new] = first_sizes_.try_emplace(kernel + where + sense, size_text(shape));
    if (!is_new)
      return notice(opening + " the fault of " + where + ", as at " + first->second + ".");
  }
  print_fault(opening + (names_a_line(fault) ? "\n" : " ") + fault);
}

}  // namespace checking
