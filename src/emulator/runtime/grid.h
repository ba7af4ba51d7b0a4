// Runs all the blocks of one launch. Checking every access is some thirty times slower than not, so
// of a large launch only chosen blocks are checked. The rest run optimised, on every core.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "src/emulator/emulator.h"
#include "src/emulator/runtime/footprint.h"

namespace emulator::runtime {

struct GridJob {
  LaunchPlan plan;
  ThreadBody traced, quick;
  double allowance;      // every block is checked if that takes no more accesses than this
  double sample;         // otherwise, chosen blocks with about this many. With 0, none
  Footprint* footprint;  // may be null
  std::function<void(double share_done)> on_progress;
};

struct GridOutcome {
  std::uint64_t blocks_checked = 0;
  double accesses = 0;  // in those
};

GridOutcome run_grid(GridJob job);

// The numbers of that many blocks, or of all, in order. The corners come first, then their
// neighbours and the middles of the edges, where most mistakes show, and then some at random.
std::vector<std::uint64_t> blocks_to_check(Extent grid, std::uint64_t count);

}  // namespace emulator::runtime
