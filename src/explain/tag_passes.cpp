#include "src/explain/tag_passes.h"

#include <algorithm>
#include <array>

#include "src/explain/generations.h"
#include "src/explain/request_cost.h"

// Each bit of the bank is the parity of some bits of the line.
int tag_bank(std::uint64_t line) {
  static const unsigned* const masks = nearest_generation(90).tag_bank_masks;
  return __builtin_parityll(line & masks[0]) + 2 * __builtin_parityll(line & masks[1]);
}

TagCost tag_cost(const std::vector<long long>& words, long long shift) {
  // A warp has 32 lanes, and each can straddle two lines.
  std::array<std::array<std::uint8_t, BANKS>, 2 * cpu::WARP_SIZE> words_in_bank;  // by pass
  std::array<int, 2 * cpu::WARP_SIZE> fullest_bank;
  std::array<int, TAG_BANKS> lines_in_tag_bank{};
  TagCost cost{};
  std::uint64_t line = ~0ULL;
  int pass = 0;
  for (const long long unshifted : words) {
    const std::uint64_t word = unshifted + shift;
    if (word / BANKS != line) {
      line = word / BANKS;
      pass = lines_in_tag_bank[tag_bank(line)]++;
      if (pass == cost.tag_passes) {
        words_in_bank.at(pass) = {};
        fullest_bank[pass] = 0;
        ++cost.tag_passes;
      }
    }
    if (++words_in_bank[pass][word % BANKS] > fullest_bank[pass]) {
      ++fullest_bank[pass];
      ++cost.miss_passes;
    }
  }
  return cost;
}
