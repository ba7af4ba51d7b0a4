// A launch's memory accesses, sorted by the line of source that makes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/profile/placed_loads.h"

namespace profile {

// The loads, or the stores, that one line makes of one array.
struct LineCost {
  std::string file;
  int line;  // 0 if unknown
  std::string text, array;
  int array_index;
  bool is_shared, is_store;
  Tally tally;
  double share;  // of the cycles that all the kernel's accesses take

  // Its dearest request in the first block, and the least that so much data could cost.
  SampleLoad sample;
  int sample_width;
  int least_sectors, least_passes;
  int conflict_ways;  // of shared memory; 1 is no conflict
};

// Whether its lanes read or write global memory far apart.
bool is_scattered(const LineCost& line);

// `compiled` is a sample of the first block, as the card executes it. The lines are not yet
// weighed.
std::vector<LineCost> lines_of_launch(const Tracer& tracer, const CompilerRules& compiler,
                                      const Traffic& traffic, const std::vector<Phase>& compiled);

// Sets their shares for one generation of card, and sorts them worst first. `tags` may be empty.
void weigh_lines(std::vector<LineCost>& lines, const Traffic& traffic, const TagsByArray& tags,
                 std::optional<int> capability);

}  // namespace profile
