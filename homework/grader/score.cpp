#include "homework/grader/score.h"

#include <algorithm>

#include "src/common/format.h"

namespace homework {
namespace {

int bonus_points(double seconds, const Thresholds& at) { return seconds < at.bonus ? 5 : 0; }

Seconds rounded(double seconds) { return {format("%.6f", std::max(seconds, 1e-6))}; }

}  // namespace

double speed_points(double seconds, const Thresholds& at) {
  if (seconds <= at.full) return 25;
  return seconds >= at.zero ? 0 : 25 * (1 / seconds - 1 / at.zero) / (1 / at.full - 1 / at.zero);
}

double points(double seconds, const Thresholds& at) {
  return POINTS_FOR_CORRECT + speed_points(seconds, at) + bonus_points(seconds, at);
}

std::string describe_score(double seconds, const Thresholds& at) {
  return format(
      "Correct: 25\nSpeed: %.4g of 25 (all at %s sec or less, none at %s or more)\n"
      "Bonus: %d of 5 (under %s sec)\nScore: %.4g points",
      speed_points(seconds, at), at.full.text.c_str(), at.zero.text.c_str(),
      bonus_points(seconds, at), at.bonus.text.c_str(), points(seconds, at));
}

Thresholds thresholds_between(double baseline_seconds, double starter_seconds) {
  // Each end is a quarter of the gap inside, so that noise costs a copy of either nothing.
  const double gap = std::max(starter_seconds - baseline_seconds, 0.1 * baseline_seconds);
  return {rounded(baseline_seconds + gap / 4), rounded(baseline_seconds + 3 * gap / 4),
          rounded(0.8 * baseline_seconds)};
}

}  // namespace homework
