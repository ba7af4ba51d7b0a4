#include "src/profile/joining.h"

#include <cmath>

#include "src/profile/kernel_source.h"

namespace profile {
namespace {

// As shares of the words loaded. A departure must mend more than CLOSE, and all must end within it.
constexpr double CLOSE = 0.07;
constexpr int MOST_DEPARTURES = 3;

// The share of words that would have to come in loads of another width.
double distance(const LoadWidths& one, const LoadWidths& other) {
  const auto share = [](const LoadWidths& loads, int kind) {
    return (1 << kind) * loads[kind] / std::fmax(1, loads[0] + 2 * loads[1] + 4 * loads[2]);
  };
  double sum = 0;
  for (const int kind : {0, 1, 2}) sum += std::abs(share(one, kind) - share(other, kind));
  return sum / 2;
}

// The likelier come first.
std::vector<Joining> one_step_from(const Joining& joining) {
  std::vector<Joining> steps;
  for (const int unrolled : {1, Loop::WHOLLY, 2}) steps.push_back({unrolled, joining.widest});
  for (const int bytes : {4, 8, 16}) {
    for (std::size_t array = 0; array < joining.widest.size(); ++array) {
      steps.emplace_back(joining).widest[array] = bytes;
    }
  }
  return steps;
}

}  // namespace

std::optional<Joining> joining_that_gives(
    const LoadWidths& compiled, const Joining& start,
    const std::function<LoadWidths(const Joining&)>& widths_with) {
  Joining best = start;
  double nearest = distance(compiled, widths_with(best));
  for (int departures = 0; departures < MOST_DEPARTURES && nearest > CLOSE; ++departures) {
    const double before = nearest;
    for (const Joining& joining : one_step_from(best)) {
      const double apart = distance(compiled, widths_with(joining));
      if (apart >= nearest || apart >= before - CLOSE) continue;
      nearest = apart;
      best = joining;
    }
  }
  return nearest <= CLOSE ? std::optional(best) : std::nullopt;
}

}  // namespace profile
