#include <algorithm>
#include <random>
#include <set>

#include "src/emulator/runtime/grid.h"

namespace emulator::runtime {

std::vector<std::uint64_t> blocks_to_check(Extent grid, std::uint64_t count) {
  count = std::min(count, block_count(grid));
  std::set<std::uint64_t> chosen;
  const auto choose = [&](std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    if (chosen.size() < count && x < grid.x && y < grid.y && z < grid.z)
      chosen.insert((z * grid.y + y) * grid.x + x);
  };
  const std::uint64_t right = grid.x - 1, bottom = grid.y - 1, back = grid.z - 1;
  choose(0, 0, 0);
  choose(right, bottom, back);
  for (const std::uint64_t z : {std::uint64_t{0}, back}) {
    choose(right, 0, z);
    choose(0, bottom, z);
  }
  // Blocks that race for an element are nearly always neighbours.
  choose(1, 0, 0);
  choose(0, 1, 0);
  choose(0, 0, 1);
  choose(right / 2, bottom / 2, back / 2);
  choose(right - 1, bottom, back);
  choose(right, bottom - 1, back);
  for (const std::uint64_t x : {right, std::uint64_t{0}}) choose(x, bottom / 2, back / 2);
  for (const std::uint64_t y : {bottom, std::uint64_t{0}}) choose(right / 2, y, back / 2);

  std::mt19937_64 random(1);  // the same blocks in every run
  while (chosen.size() < count) chosen.insert(random() % block_count(grid));
  return {chosen.begin(), chosen.end()};
}

}  // namespace emulator::runtime
