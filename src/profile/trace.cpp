#include "src/profile/trace.h"

#include <algorithm>

namespace profile {
namespace {

constexpr std::size_t REQUESTS_IN_A_SAMPLE = 40000;
constexpr std::size_t SAMPLED_OF_A_LONG_WARP = 1024;

}  // namespace

bool TraceSample::is_full() const { return requests_ > REQUESTS_IN_A_SAMPLE && !is_inside_phase_; }

void TraceSample::add(const Phase& phase) {
  if (is_full()) return;
  if (!is_inside_phase_) phases.push_back({std::vector<std::vector<Request>>(phase.warps.size())});
  const bool is_long = is_inside_phase_ || phase.goes_on;
  for (std::size_t warp = 0; warp < phase.warps.size(); ++warp) {
    const std::vector<Request>& all = phase.warps[warp];
    const std::size_t count = is_long ? std::min(all.size(), SAMPLED_OF_A_LONG_WARP) : all.size();
    std::copy_n(all.begin(), count, std::back_inserter(phases.back().warps[warp]));
    requests_ += count;
  }
  phases.back().shuffles += phase.shuffles;
  is_inside_phase_ = phase.goes_on;
}

}  // namespace profile
