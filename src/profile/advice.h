// What to change in a kernel. Each change is made to its counts, and the model times the result.
#pragma once

#include <string>
#include <vector>

#include "src/profile/line_costs.h"
#include "src/profile/time_model.h"

namespace profile {

struct Advice {
  std::string change;  // in a few words: "pad right by 1"
  std::string text;
  double saving;                     // as a share of the time
  bool needs_larger_launch = false;  // to show: this one is too small for its accesses to count
};

// The start of the first block's trace, as the source makes its requests.
struct SampledBlock {
  const Tracer& tracer;
  const CompilerRules& compiler;
  const std::vector<Phase>& phases;
  Placing placing;
};

// Only what would save a tenth of the time or so, with the greatest saving first. What the target
// leaves unknown is taken from the nearest card that is known.
std::vector<Advice> advice_for(const Work& work, const SampledBlock& sample,
                               const std::vector<LineCost>& lines, const Target& target);

}  // namespace profile
