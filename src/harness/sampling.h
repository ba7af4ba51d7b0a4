// Decides how often to time each point of a sweep, and which times to believe.
// It knows nothing of CUDA: the clock is an argument. docs/timing.md gives the method.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "src/product/burst.h"

namespace harness {

struct Timing {
  double seconds;  // the median
  double spread;
  int samples;
  double pace;  // 0 where there is no probe
  bool noisy;
};

constexpr int SAMPLES_OF_A_SLOW_LAUNCH = 2;

// A pace is the median of this many probes.
constexpr int PROBES_FOR_A_PACE = 3;

// Either way, so that two believed times differ in pace by under 2%.
constexpr double SAME_PACE = 0.009;

inline bool same_pace(double one, double other) {
  return std::abs(one - other) <= SAME_PACE * other;
}

// All the points of a run, whichever kernel they time: only at one clock can they be compared.
class Sampler {
 public:
  // Times that many launches of a point, numbered in the order that they were added. With no
  // samples it only reads the pace, which lets the card rest.
  using Clock = std::function<Burst(std::size_t point, int samples)>;

  // With `pace`, only times taken at that pace are believed.
  explicit Sampler(Clock clock, std::optional<double> pace = std::nullopt);

  // Measures one more point of a curve, whose launch is thought to take `estimate` seconds.
  Timing add(std::size_t curve, double estimate);

  // Measures again whatever was disturbed, and gives every point's final timing. Those that are
  // not marked noisy were all taken at one pace, or at the two between which the clock hunts.
  std::vector<Timing> settle();

 private:
  struct Attempt : Timing {
    double least_pace, most_pace;
    bool coherent;  // its samples differ by no more than a hunting clock explains
  };
  struct Point {
    std::size_t curve;
    double estimate;
    std::vector<Attempt> attempts;
    bool throttles = false;  // the clock has fallen during its own launches
  };

  Timing attempt(std::size_t point);
  void rest_before(std::size_t point, double pace);
  Timing attempt_at(std::size_t point, double pace);
  bool has_moved(std::size_t point) const;
  bool audit(double pace);
  const Timing* steady_attempt(std::size_t point, double pace) const;
  std::size_t points_steady_at(double pace) const;
  double prevailing_pace() const;
  std::optional<double> middle_of_hunt() const;
  std::vector<Timing> timings_at(double pace) const;
  std::vector<Timing> timings_around(double middle, double pace) const;

  Clock clock_;
  std::optional<double> required_pace_;
  std::vector<Point> points_;
  std::map<std::size_t, std::size_t> first_points_;  // by curve
  std::vector<double> paces_;                        // before and after every attempt, in order
  double seconds_spent_ = 0;
  int misses_ = 0;  // attempts in a row that resting did not bring to their pace
};

}  // namespace harness
