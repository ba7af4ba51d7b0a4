#include "src/harness/sampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "src/common/errors.h"
#include "src/common/statistics.h"

namespace {

constexpr double SECONDS_FOR_A_POINT = 0.005;
constexpr int FEWEST_SAMPLES = 5;
constexpr int MOST_SAMPLES = 15;

constexpr double STEADY_SPREAD = 0.01;
constexpr double SAME_PACE = 0.009;  // either way, so two believed times differ by under 2%
constexpr double SAME_TIME = 0.02;
constexpr double TIMER_RESOLUTION = 1e-6;

constexpr int ROUNDS = 3;
constexpr int TRIES_FOR_A_VALID_TIME = 3;
constexpr double LEAST_SECONDS_FOR_SETTLING = 1;

int samples_for(double seconds) {
  if (seconds > SLOW_LAUNCH_SECONDS) return SAMPLES_OF_A_SLOW_LAUNCH;
  const double affordable = SECONDS_FOR_A_POINT / std::max(seconds, TIMER_RESOLUTION);
  return std::clamp(static_cast<int>(affordable), FEWEST_SAMPLES, MOST_SAMPLES);
}

bool same_pace(double one, double other) { return std::abs(one - other) <= SAME_PACE * other; }

bool is_valid(double seconds) { return std::isfinite(seconds) && seconds > 0; }

Timing summarise(const Burst& burst) {
  const double seconds = median(burst.seconds);
  const double spread = relative_spread(burst.seconds);
  const bool scattered = spread > STEADY_SPREAD && spread * seconds > TIMER_RESOLUTION;
  return {seconds, spread, static_cast<int>(burst.seconds.size()),
          (burst.pace_before + burst.pace_after) / 2,
          scattered || !same_pace(burst.pace_before, burst.pace_after)};
}

}  // namespace

Series::Series(Clock clock, std::optional<double> pace)
    : clock_(std::move(clock)), required_pace_(pace) {}

Timing Series::attempt(std::size_t point) {
  for (int tries = 0; tries < TRIES_FOR_A_VALID_TIME; ++tries) {
    const Burst burst = clock_(point, samples_for(points_[point].estimate));
    if (!std::all_of(burst.seconds.begin(), burst.seconds.end(), is_valid)) continue;
    seconds_spent_ += std::accumulate(burst.seconds.begin(), burst.seconds.end(), 0.0);
    Timing timing = summarise(burst);
    if (required_pace_ && !same_pace(timing.pace, *required_pace_)) timing.noisy = true;
    points_[point].estimate = timing.seconds;
    points_[point].attempts.push_back(timing);
    return timing;
  }
  throw RunError("the GPU's timer keeps giving zero or non-finite times. Try a larger size.");
}

Timing Series::add(double estimate) {
  points_.push_back({estimate, {}});
  return attempt(points_.size() - 1);
}

const Timing* Series::steady_attempt(std::size_t point, double pace) const {
  for (const Timing& timing : points_[point].attempts) {
    if (!timing.noisy && same_pace(timing.pace, pace)) return &timing;
  }
  return nullptr;
}

std::size_t Series::points_steady_at(double pace) const {
  std::size_t count = 0;
  for (std::size_t point = 0; point < points_.size(); ++point) {
    count += steady_attempt(point, pace) != nullptr ? 1 : 0;
  }
  return count;
}

// The pace at which the most points have a steady time.
double Series::prevailing_pace() const {
  if (required_pace_) return *required_pace_;
  double best = 0;
  std::size_t most = 0;
  for (const Point& point : points_) {
    for (const Timing& timing : point.attempts) {
      const std::size_t count = points_steady_at(timing.pace);
      if (count == points_.size()) return timing.pace;
      if (count > most) {
        best = timing.pace;
        most = count;
      }
    }
  }
  return best;
}

// Times the first point again. A different time at the same pace means that something the probe
// cannot see has changed, at an unknown moment, so no earlier time can be trusted.
// Gives whether the series is complete.
bool Series::audit() {
  const Timing now = attempt(0);
  const Timing* before = now.noisy ? nullptr : steady_attempt(0, now.pace);
  if (before != nullptr && std::abs(now.seconds - before->seconds) >
                               std::max(SAME_TIME * now.seconds, 2 * TIMER_RESOLUTION)) {
    for (Point& point : points_) {
      for (Timing& timing : point.attempts) timing.noisy = true;
    }
    points_[0].attempts.back().noisy = false;
    return false;
  }
  return !now.noisy && points_steady_at(prevailing_pace()) == points_.size();
}

std::vector<Timing> Series::settle() {
  if (points_.empty()) return {};
  // A slow card may repeat the sweep once, and a little more for the audits.
  const double allowance =
      seconds_spent_ + std::max(1.25 * seconds_spent_, LEAST_SECONDS_FOR_SETTLING);
  const bool lone_and_steady = points_.size() == 1 && !points_[0].attempts[0].noisy;

  for (int round = 0; !lone_and_steady && !audit() && round < ROUNDS; ++round) {
    // Aim for the pace that the card has now: it may never return to the earlier one.
    const double pace = required_pace_.value_or(points_[0].attempts.back().pace);
    for (std::size_t point = 1; point < points_.size() && seconds_spent_ < allowance; ++point) {
      if (steady_attempt(point, pace) == nullptr) attempt(point);
    }
  }

  const double pace = prevailing_pace();
  std::vector<Timing> timings;
  for (std::size_t point = 0; point < points_.size(); ++point) {
    const Timing* steady = steady_attempt(point, pace);
    timings.push_back(steady != nullptr ? *steady : points_[point].attempts.back());
    timings.back().noisy = steady == nullptr;
  }
  return timings;
}
