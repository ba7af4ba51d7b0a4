#include "src/profile/tag_passes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "src/profile/request_cost.h"

namespace profile {

// Each bit of the bank is the parity of some bits of the line.
int tag_bank(std::uint64_t line) {
  constexpr unsigned MASKS[] = {0x77ab5, 0x2d5da};
  return __builtin_parityll(line & MASKS[0]) + 2 * __builtin_parityll(line & MASKS[1]);
}

TagCost tag_cost(const std::vector<long long>& words, long long shift) {
  // For each tag pass, the banks that are asked for a first word, a second, and so on. A warp has
  // 32 lanes, and each can straddle two lines.
  std::array<std::array<std::uint32_t, TAG_BANKS>, 2 * emulator::WARP_SIZE> banks_asked;
  std::array<int, TAG_BANKS> lines_in_tag_bank{};
  TagCost cost{};
  for (auto word = words.begin(); word != words.end();) {
    const std::uint64_t line = static_cast<std::uint64_t>(*word + shift) / BANKS;
    const long long line_start = static_cast<long long>(line * BANKS) - shift;
    std::uint32_t banks = 0;
    for (; word != words.end() && *word < line_start + BANKS; ++word) {
      banks |= 1U << (*word - line_start);
    }
    const int pass = lines_in_tag_bank[tag_bank(line)]++;
    if (pass == cost.tag_passes) banks_asked.at(cost.tag_passes++) = {};
    for (auto asked = banks_asked[pass].begin(); banks != 0; ++asked) {
      if (*asked == 0) ++cost.miss_passes;
      banks &= std::exchange(*asked, *asked | banks);
    }
  }
  return cost;
}

}  // namespace profile
