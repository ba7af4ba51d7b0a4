// The L1 cache looks up four lines in a pass, if their tags lie in four different tag banks.
// The rule for the bank was measured on an H100 (`make tag-banks`); other generations may differ.
#pragma once

#include <cstdint>
#include <vector>

namespace profile {

constexpr int TAG_BANKS = 4;

// `line` is an address divided by 128.
int tag_bank(std::uint64_t line);

struct TagCost {
  int tag_passes;
  // Bank passes when each tag pass is served by itself, as it is when the data comes from L2.
  int miss_passes;
};

// Of a request for these distinct 4-byte words, in rising order, each moved up by `shift`.
TagCost tag_cost(const std::vector<long long>& words, long long shift);

}  // namespace profile
