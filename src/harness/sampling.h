// Decides how often to time each point of a sweep, and which times to believe.
// It knows nothing of CUDA: the clock is an argument. docs/timing.md gives the method.
#pragma once

#include <cstddef>
#include <functional>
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

// One curve: a kernel over the sizes of a sweep.
class Sampler {
 public:
  // Times that many launches of a point, numbered in the order that they were added.
  using Clock = std::function<Burst(std::size_t point, int samples)>;

  // With `pace`, only times taken at that pace are believed.
  explicit Sampler(Clock clock, std::optional<double> pace = std::nullopt);

  // Measures one more point, whose launch is thought to take `estimate` seconds.
  Timing add(double estimate);

  // Measures again whatever was disturbed, and gives every point's final timing. Those that are
  // not marked noisy were all taken at one pace, or at the two between which the clock hunts.
  std::vector<Timing> settle();

 private:
  struct Attempt : Timing {
    double least_pace, most_pace;
    bool coherent;  // its samples differ by no more than a hunting clock explains
  };
  struct Point {
    double estimate;
    std::vector<Attempt> attempts;
  };

  Timing attempt(std::size_t point);
  bool first_point_has_moved() const;
  bool audit();
  const Timing* steady_attempt(std::size_t point, double pace) const;
  std::size_t points_steady_at(double pace) const;
  double prevailing_pace() const;
  std::optional<double> middle_of_hunt() const;
  std::vector<Timing> timings_at(double pace) const;
  std::vector<Timing> timings_around(double middle, double pace) const;

  Clock clock_;
  std::optional<double> required_pace_;
  std::vector<Point> points_;
  std::vector<double> paces_;  // every reading, in order
  double seconds_spent_ = 0;
};

}  // namespace harness
