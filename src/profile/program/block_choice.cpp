#include "src/profile/program/block_choice.h"

#include <algorithm>
#include <cmath>

#include "src/emulator/emulator.h"

namespace profile {
namespace {

// Its multiples spread evenly, and never fall in step with a period of the addresses.
constexpr double GOLDEN_RATIO = 0.6180339887498949;

struct Stretch {
  unsigned first, count;
};

std::vector<Stretch> stretches_of(unsigned length) {
  std::vector<Stretch> stretches{{0, 1}};
  if (length > 2) stretches.push_back({1, length - 2});
  if (length > 1) stretches.push_back({length - 1, 1});
  return stretches;
}

struct BlockClass {
  emulator::Index first;
  emulator::Extent size;

  double count() const { return static_cast<double>(emulator::block_count(size)); }
};

}  // namespace

std::vector<ChosenBlock> choose_blocks(emulator::Extent grid, std::uint64_t wanted,
                                       std::uint64_t most) {
  std::vector<ChosenBlock> chosen;
  const std::uint64_t blocks = emulator::block_count(grid);
  if (blocks <= std::max(wanted, std::min<std::uint64_t>(most, 16))) {
    for (std::uint64_t number = 0; number < blocks; ++number)
      chosen.push_back({emulator::block_numbered(number, grid), 1});
    return chosen;
  }

  std::vector<BlockClass> classes;
  for (const Stretch z : stretches_of(grid.z)) {
    for (const Stretch y : stretches_of(grid.y)) {
      for (const Stretch x : stretches_of(grid.x))
        classes.push_back({{x.first, y.first, z.first}, {x.count, y.count, z.count}});
    }
  }
  // Among equals the last blocks come first, since an edge of the data lies there.
  std::reverse(classes.begin() + 1, classes.end());
  std::stable_sort(classes.begin() + 1, classes.end(),
                   [](const BlockClass& a, const BlockClass& b) { return a.count() > b.count(); });
  for (const BlockClass& each : classes) {
    if (!chosen.empty() && &each >= classes.data() + most) {
      chosen.front().weight += each.count();
      continue;
    }
    const double share = each.count() / static_cast<double>(blocks);
    const int picks = std::max(1, static_cast<int>(share * static_cast<double>(wanted)));
    for (int pick = 0; pick < picks; ++pick) {
      const double place = (pick + std::fmod(0.5 + pick * GOLDEN_RATIO, 1.0)) / picks;
      const emulator::Index within =
          emulator::block_numbered(static_cast<std::uint64_t>(place * each.count()), each.size);
      chosen.push_back({{each.first.x + within.x, each.first.y + within.y, each.first.z + within.z},
                        each.count() / picks});
    }
  }
  return chosen;
}

}  // namespace profile
