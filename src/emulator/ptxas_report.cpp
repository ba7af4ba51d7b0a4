#include "src/emulator/ptxas_report.h"

#include <cstdlib>
#include <string_view>

namespace emulator {

int number_before(const std::string& text, const char* unit) {
  const std::size_t end = text.find(unit);
  if (end == std::string::npos) return 0;
  return std::atoi(&text[text.rfind(' ', end - 1) + 1]);
}

// ptxas info    : Compiling entry function '_Z3addPf' for 'sm_90'
// ptxas info    : Used 8 registers, used 1 barriers, 1024 bytes smem
std::vector<PtxasEntry> ptxas_entries(const std::string& report) {
  constexpr std::string_view START = "Compiling entry function '", CARD = "' for 'sm_";
  std::vector<PtxasEntry> entries;
  for (std::size_t at = report.find(START); at != std::string::npos;) {
    const std::size_t first = at + START.size();
    at = report.find(START, first);
    const std::string text = report.substr(first, at - first);
    const std::size_t card = text.find(CARD);
    if (card == std::string::npos) continue;
    entries.push_back({text.substr(0, card), std::atoi(&text[card + CARD.size()]),
                       number_before(text, " registers"), number_before(text, " bytes smem")});
  }
  return entries;
}

}  // namespace emulator
