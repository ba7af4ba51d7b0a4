// What is known of one launch, whether of one of the lab's kernels or in a whole program.
#pragma once

#include <optional>
#include <vector>

#include "src/profile/advice.h"

namespace profile {

// Each takes longer than the one before, and includes it. `time` adds the tag banks too.
enum class Detail { counts, time, advice };

struct Profile {
  Target target;
  Residency residency;
  Traffic traffic;  // of the whole launch
  TagAverages tags;
  std::vector<std::optional<SampleLoad>> sample_loads;  // by array
  std::vector<LineCost> lines;                          // worst first

  Work work;                                // what the prediction is made from
  std::optional<PredictedTime> prediction;  // for a product, where the target's speeds are known
  std::vector<Advice> advice;               // best first

  // Takes the target, the residency, the traffic and the outline of the work, and finds the rest.
  void complete(const SampledBlock& sample, const Traffic& first_block, Detail detail);
};

}  // namespace profile
