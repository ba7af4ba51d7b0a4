// What to change in a kernel. Each change is made to its counts, and the model times the result.
#pragma once

#include <string>
#include <vector>

#include "src/explain/launch_counter.h"
#include "src/explain/line_costs.h"
#include "src/explain/time_model.h"

namespace explain {

struct Advice {
  std::string change;  // in a few words: "pad right by 1"
  std::string text;
  double seconds;  // predicted, after it
};

struct Profile {
  const LaunchCounter& counter;
  const std::vector<Phase>& sample;  // of the source's requests
  int depth_period;
  const std::vector<LineCost>& lines;
  const Work& work;
  int capability, multiprocessors;
};

// Only what would save a tenth of the time or so, with the greatest saving first.
std::vector<Advice> advice_for(const Profile& profile, double seconds_now);

}  // namespace explain
