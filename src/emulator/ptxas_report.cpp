#include "src/emulator/ptxas_report.h"

#include <cstdlib>
#include <string_view>

namespace emulator {
namespace {

// As in "used 32 registers"; 0 if the word is not there.
int number_before(const std::string& text, const char* unit) {
  const std::size_t end = text.find(unit);
  if (end == std::string::npos) return 0;
  return std::atoi(&text[text.rfind(' ', end - 1) + 1]);
}

// Its line stands apart from the entry, and names the function and the card in the same words.
std::optional<LoadWidths> shared_loads_of(const PtxasEntry& entry, const std::string& report) {
  const std::size_t start = report.find("Shared loads of '" + entry.symbol + "' for 'sm_" +
                                        std::to_string(entry.capability) + "'");
  if (start == std::string::npos) return std::nullopt;
  const std::string line = report.substr(start, report.find('\n', start) - start);
  return LoadWidths{number_before(line, " narrow"), number_before(line, " pairs"),
                    number_before(line, " quads")};
}

}  // namespace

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
    entries.back().shared_loads = shared_loads_of(entries.back(), report);
  }
  return entries;
}

}  // namespace emulator
