// Recognises a sum of the wrong terms: one cut short, or with a tile dropped, doubled or stale.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace checking {

// The terms from `first` up to `end`, added so many times.
struct Stretch {
  int first, end;
  int times = 1;
};

// Whether the wrong elements hold this sum.
using SumTest = std::function<bool(const std::vector<Stretch>&)>;

// A sentence, or nothing. `depth` is the kernel's step along k, if known.
std::string explain_sum(int k, int depth, const SumTest& holds);

}  // namespace checking
