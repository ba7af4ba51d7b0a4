// Which blocks of a large launch are traced, and how many each stands for.
#pragma once

#include <cstdint>
#include <vector>

#include "src/emulator/include/emulator/thread.h"

namespace profile {

struct ChosenBlock {
  emulator::Index index;
  double weight;
};

// Along each axis the first and the last block may differ from those between. So each such class
// gets one block, the largest classes first, while there are no more than `most`. Then the classes
// get more by their size, up to about `wanted`. Block 0 comes first, and the weights add up to the
// grid's blocks.
std::vector<ChosenBlock> choose_blocks(emulator::Extent grid, std::uint64_t wanted,
                                       std::uint64_t most);

}  // namespace profile
