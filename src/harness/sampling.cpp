#include "src/harness/sampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "src/common/errors.h"
#include "src/common/statistics.h"

namespace harness {
namespace {

constexpr double SECONDS_FOR_A_POINT = 0.005;
constexpr int FEWEST_SAMPLES = 5;
constexpr int MOST_SAMPLES = 15;

constexpr double STEADY_SPREAD = 0.01;
constexpr double SAME_TIME = 0.02;
constexpr double TIMER_RESOLUTION = 1e-6;

constexpr std::size_t TURNS_OF_A_HUNT = 3;  // each way

constexpr int ROUNDS = 4;
constexpr int TRIES_FOR_A_VALID_TIME = 3;
constexpr double LEAST_SECONDS_FOR_SETTLING = 8;
constexpr double SWEEPS_FOR_SETTLING = 2;

// An H100 throttles after 35 ms at full power, and has its clock back 0.1 s later.
constexpr double USUAL_REST_SECONDS = 0.2;
constexpr double LONGEST_REST_SECONDS = 1.5;
constexpr int TRIES_WITH_A_REST = 3;
constexpr int MOST_MISSES = 3;

// From here on a launch is long enough to be timed with no other to warm the caches.
constexpr double LONG_LAUNCH_SECONDS = 0.002;

int samples_for(double seconds) {
  if (seconds > SLOW_LAUNCH_SECONDS) return SAMPLES_OF_A_SLOW_LAUNCH;
  const double affordable = SECONDS_FOR_A_POINT / std::max(seconds, TIMER_RESOLUTION);
  return std::clamp(static_cast<int>(affordable), FEWEST_SAMPLES, MOST_SAMPLES);
}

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
    const double estimate = points_[point].estimate;
    // A short burst may be over before the card's power limit acts.
    const bool is_cut_short = points_[point].throttles && estimate > LONG_LAUNCH_SECONDS;
    const Burst burst =
        clock_(point, is_cut_short ? SAMPLES_OF_A_SLOW_LAUNCH : samples_for(estimate));
    if (!std::all_of(burst.seconds.begin(), burst.seconds.end(), is_valid)) continue;
    seconds_spent_ += std::accumulate(burst.seconds.begin(), burst.seconds.end(), 0.0);
    Timing timing = summarise(burst);
    const bool coherent = !is_scattered(timing) || within_one_step(burst.seconds);
    if (required_pace_ && !same_pace(timing.pace, *required_pace_)) timing.noisy = true;
    points_[point].estimate = timing.seconds;
    points_[point].throttles |= burst.pace_after > (1 + 2 * SAME_PACE) * burst.pace_before;
    const auto [least, most] = std::minmax(burst.pace_before, burst.pace_after);
    points_[point].attempts.push_back({timing, least, most, coherent});
    paces_.insert(paces_.end(), {burst.pace_before, burst.pace_after});
    return timing;
  }
  throw RunError("the GPU's timer keeps giving zero or non-finite times. Try a larger size.");
}

// A card that has throttled gets its clock back while it does next to nothing.
void Sampler::rest_before(std::size_t point, double pace) {
  const double least = points_[point].throttles ? USUAL_REST_SECONDS : 0;
  double now = paces_.empty() ? HUGE_VAL : paces_.back();
  for (double rested = 0; misses_ < MOST_MISSES;) {
    // At first it waits for some room to spare, which the launches will use up.
    const double tolerance = rested < USUAL_REST_SECONDS ? SAME_PACE / 2 : SAME_PACE;
    if (now <= (1 + tolerance) * pace && (rested >= least || now < (1 - tolerance) * pace)) return;
    now = clock_(point, 0).pace_after;
    rested += 2 * PROBES_FOR_A_PACE * now;
    seconds_spent_ += 2 * PROBES_FOR_A_PACE * now;
    if (rested > LONGEST_REST_SECONDS) misses_ = MOST_MISSES;
  }
}

Timing Sampler::attempt_at(std::size_t point, double pace) {
  if (pace == 0 || misses_ == MOST_MISSES) return attempt(point);
  const double limit = seconds_spent_ + LONGEST_REST_SECONDS;
  for (int overshoots = 0;;) {
    rest_before(point, pace);
    const Timing timing = attempt(point);
    if (misses_ == MOST_MISSES) return timing;
    if (points_[point].attempts.back().most_pace > (1 + SAME_PACE) * pace) {
      points_[point].throttles |= overshoots > 0;
      if (++overshoots < TRIES_WITH_A_REST) continue;
      ++misses_;
    } else if (required_pace_ && timing.pace < (1 - SAME_PACE) * pace) {
      // A new process finds the card cooler than the last one left it, and work warms it again.
      if (seconds_spent_ < limit) continue;
      misses_ = MOST_MISSES;
    } else {
      misses_ = 0;
    }
    return timing;
  }
}

Timing Sampler::add(std::size_t curve, double estimate) {
  const std::size_t point = points_.size();
  points_.push_back({curve, estimate, {}});
  first_points_.emplace(curve, point);
  return required_pace_ ? attempt_at(point, *required_pace_) : attempt(point);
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
  std::set<double> steady;  // the timer gives few different values
  for (const Point& point : points_) {
    for (const Timing& timing : point.attempts) {
      if (!timing.noisy) steady.insert(timing.pace);
    }
  }
  double best = 0;
  std::size_t most = 0;
  for (const double pace : steady) {
    const std::size_t count = points_steady_at(pace);
    if (count > most) best = pace;
    most = std::max(most, count);
  }
  return best;
}

bool Sampler::has_moved(std::size_t point) const {
  const std::vector<Attempt>& attempts = points_[point].attempts;
  const Attempt& now = attempts.back();
  const auto differs = [&](const Timing& before, double share) {
    return std::abs(now.seconds - before.seconds) >
           std::max(share * now.seconds, 2 * TIMER_RESOLUTION);
  };
  const Timing* steady = now.noisy ? nullptr : steady_attempt(point, now.pace);
  if (steady != nullptr && differs(*steady, SAME_TIME)) return true;

  // A hunting clock may never give two times at one pace, and its step then counts as no change.
  return now.coherent && std::any_of(attempts.begin(), attempts.end(), [&](const Attempt& before) {
           return before.coherent && differs(before, SAME_TIME + 2 * SAME_PACE) &&
                  within_one_step(
                      {before.least_pace, before.most_pace, now.least_pace, now.most_pace});
         });
}

// Times each curve's first point again. A different time at the same pace means that something the
// probe cannot see has changed, at an unknown moment, so no earlier time of it can be trusted.
// Gives whether the run is complete.
bool Sampler::audit(double pace) {
  bool is_steady = true;
  for (const auto& [curve, first] : first_points_) {
    is_steady &= !attempt_at(first, pace).noisy;
    if (!has_moved(first)) continue;
    is_steady = false;
    for (Point& point : points_) {
      for (Attempt& earlier : point.attempts) {
        if (point.curve != curve || &earlier == &points_[first].attempts.back()) continue;
        earlier.noisy = true;
        earlier.coherent = false;
      }
    }
  }
  return is_steady && points_steady_at(prevailing_pace()) == points_.size();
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
  const double allowance =
      seconds_spent_ + std::max(SWEEPS_FOR_SETTLING * seconds_spent_, LEAST_SECONDS_FOR_SETTLING);
  const bool lone_and_steady = points_.size() == 1 && !points_[0].attempts[0].noisy;

  double aim = prevailing_pace();
  for (int round = 0; !lone_and_steady && !audit(aim) && round < ROUNDS; ++round) {
    // Where resting does not bring the earlier pace back, aim for the one that the card has now.
    const bool is_out_of_reach = misses_ == MOST_MISSES || paces_.back() < aim || aim == 0;
    if (required_pace_ && misses_ == MOST_MISSES && round > 0) break;
    if (!required_pace_ && is_out_of_reach && !same_pace(paces_.back(), aim)) {
      aim = paces_.back();
      misses_ = 0;
    }
    const bool was_resting = misses_ < MOST_MISSES;
    for (std::size_t point = 0; point < points_.size() && seconds_spent_ < allowance; ++point) {
      if (steady_attempt(point, aim) == nullptr) attempt_at(point, aim);
      if (was_resting && misses_ == MOST_MISSES) break;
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
