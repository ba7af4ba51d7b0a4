#include "src/harness/sampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "src/common/errors.h"
#include "src/common/statistics.h"

namespace harness {
namespace {

constexpr double SECONDS_FOR_A_POINT = 0.005;
constexpr int FEWEST_SAMPLES = 5;
constexpr int MOST_SAMPLES = 15;

constexpr double STEADY_SPREAD = 0.01;
constexpr double SAME_PACE = 0.009;  // either way, so two believed times differ by under 2%
constexpr double SAME_TIME = 0.02;
constexpr double TIMER_RESOLUTION = 1e-6;

constexpr std::size_t TURNS_OF_A_HUNT = 3;  // each way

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

bool is_scattered(const Timing& timing) {
  return timing.spread > STEADY_SPREAD && timing.spread * timing.seconds > TIMER_RESOLUTION;
}

Timing summarise(const Burst& burst) {
  Timing timing{median(burst.seconds), relative_spread(burst.seconds),
                static_cast<int>(burst.seconds.size()), (burst.pace_before + burst.pace_after) / 2,
                false};
  timing.noisy = is_scattered(timing) || !same_pace(burst.pace_before, burst.pace_after);
  return timing;
}

bool within_one_step(const std::vector<double>& values) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  return same_pace(*least, (*least + *most) / 2);
}

long count_noisy(const std::vector<Timing>& timings) {
  return std::count_if(timings.begin(), timings.end(), [](const Timing& t) { return t.noisy; });
}

}  // namespace

Sampler::Sampler(Clock clock, std::optional<double> pace)
    : clock_(std::move(clock)), required_pace_(pace) {}

Timing Sampler::attempt(std::size_t point) {
  for (int tries = 0; tries < TRIES_FOR_A_VALID_TIME; ++tries) {
    const Burst burst = clock_(point, samples_for(points_[point].estimate));
    if (!std::all_of(burst.seconds.begin(), burst.seconds.end(), is_valid)) continue;
    seconds_spent_ += std::accumulate(burst.seconds.begin(), burst.seconds.end(), 0.0);
    Timing timing = summarise(burst);
    const bool coherent = !is_scattered(timing) || within_one_step(burst.seconds);
    if (required_pace_ && !same_pace(timing.pace, *required_pace_)) timing.noisy = true;
    points_[point].estimate = timing.seconds;
    const auto [least, most] = std::minmax(burst.pace_before, burst.pace_after);
    points_[point].attempts.push_back({timing, least, most, coherent});
    paces_.insert(paces_.end(), {burst.pace_before, burst.pace_after});
    return timing;
  }
  throw RunError("the GPU's timer keeps giving zero or non-finite times. Try a larger size.");
}

Timing Sampler::add(double estimate) {
  points_.push_back({estimate, {}});
  return attempt(points_.size() - 1);
}

const Timing* Sampler::steady_attempt(std::size_t point, double pace) const {
  for (const Timing& timing : points_[point].attempts) {
    if (!timing.noisy && same_pace(timing.pace, pace)) return &timing;
  }
  return nullptr;
}

std::size_t Sampler::points_steady_at(double pace) const {
  std::size_t count = 0;
  for (std::size_t point = 0; point < points_.size(); ++point) {
    count += steady_attempt(point, pace) != nullptr ? 1 : 0;
  }
  return count;
}

// The pace at which the most points have a steady time.
double Sampler::prevailing_pace() const {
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

bool Sampler::first_point_has_moved() const {
  const std::vector<Attempt>& attempts = points_[0].attempts;
  const Attempt& now = attempts.back();
  const auto differs = [&](const Timing& before, double share) {
    return std::abs(now.seconds - before.seconds) >
           std::max(share * now.seconds, 2 * TIMER_RESOLUTION);
  };
  const Timing* steady = now.noisy ? nullptr : steady_attempt(0, now.pace);
  if (steady != nullptr && differs(*steady, SAME_TIME)) return true;

  // A hunting clock may never give two times at one pace, and its step then counts as no change.
  return now.coherent && std::any_of(attempts.begin(), attempts.end(), [&](const Attempt& before) {
           return before.coherent && differs(before, SAME_TIME + 2 * SAME_PACE) &&
                  within_one_step(
                      {before.least_pace, before.most_pace, now.least_pace, now.most_pace});
         });
}

// Times the first point again. A different time at the same pace means that something the probe
// cannot see has changed, at an unknown moment, so no earlier time can be trusted.
// Gives whether the series is complete.
bool Sampler::audit() {
  const Timing now = attempt(0);
  if (first_point_has_moved()) {
    for (Point& point : points_) {
      for (Attempt& earlier : point.attempts) {
        if (&earlier == &points_[0].attempts.back()) continue;
        earlier.noisy = true;
        earlier.coherent = false;
      }
    }
    return false;
  }
  return !now.noisy && points_steady_at(prevailing_pace()) == points_.size();
}

// A GeForce or a T4 may go up and down between two neighbouring steps of its clock, and never keep
// to one. Gives the pace halfway between them. A clock that merely falls or rises is no hunt.
std::optional<double> Sampler::middle_of_hunt() const {
  std::vector<double> rises;
  std::vector<double> falls;
  for (std::size_t i = 1; i < paces_.size(); ++i) {
    const double before = paces_[i - 1];
    const double after = paces_[i];
    if (std::abs(after - before) <= SAME_PACE / 2 * before) continue;
    if (!within_one_step({before, after})) continue;
    (after > before ? rises : falls).push_back((before + after) / 2);
  }
  if (std::min(rises.size(), falls.size()) < TURNS_OF_A_HUNT) return std::nullopt;
  const double middle = median(rises);
  if (required_pace_ && !same_pace(*required_pace_, middle)) return std::nullopt;
  return middle;
}

std::vector<Timing> Sampler::timings_at(double pace) const {
  std::vector<Timing> timings;
  for (std::size_t point = 0; point < points_.size(); ++point) {
    const Timing* steady = steady_attempt(point, pace);
    timings.push_back(steady != nullptr ? *steady : points_[point].attempts.back());
    timings.back().noisy = steady == nullptr;
  }
  return timings;
}

// Believes what was timed wholly within the tolerance of `middle`. Of several such attempts it
// takes the one nearest to `pace`, which keeps the curve as smooth as it can be.
std::vector<Timing> Sampler::timings_around(double middle, double pace) const {
  std::vector<Timing> timings;
  for (const Point& point : points_) {
    const Timing* best = nullptr;
    for (const Attempt& one : point.attempts) {
      if (!one.coherent || !same_pace(one.least_pace, middle) ||
          !same_pace(one.most_pace, middle)) {
        continue;
      }
      if (best == nullptr || std::abs(one.pace - pace) < std::abs(best->pace - pace)) best = &one;
    }
    timings.push_back(best != nullptr ? *best : point.attempts.back());
    timings.back().noisy = best == nullptr;
  }
  return timings;
}

std::vector<Timing> Sampler::settle() {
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
  std::vector<Timing> timings = timings_at(pace);
  if (const std::optional<double> middle = middle_of_hunt()) {
    const std::vector<Timing> at_both_steps = timings_around(*middle, pace);
    if (count_noisy(at_both_steps) < count_noisy(timings)) timings = at_both_steps;
  }
  return timings;
}

}  // namespace harness
