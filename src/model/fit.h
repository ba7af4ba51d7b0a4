// Least squares on relative error, with no negative cost: nothing in a memory system saves time.
#pragma once

#include <array>
#include <vector>

namespace model {

// For a warp-wide load: its sectors, whether it waits, and its passes on a hit and on a miss.
constexpr int FACTORS = 4;
using Factors = std::array<double, FACTORS>;

struct Observation {
  Factors factors;
  double cost;
};

// cost = base + the sum of each[i] * (factors[i] - least[i])
struct Costs {
  double base;
  Factors each, least;

  double extra(const Factors& factors, int i) const { return each[i] * (factors[i] - least[i]); }
};

Costs fit_costs(const std::vector<Observation>& observations);

}  // namespace model
