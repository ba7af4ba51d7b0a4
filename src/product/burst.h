// What a device gives back when it times a kernel.
#pragma once

#include <vector>

inline namespace product {

// Launches timed back to back, between two readings of the card's pace: the time of a fixed probe.
struct Burst {
  std::vector<double> seconds;
  double pace_before;
  double pace_after;
};

// Longer launches than this get no extra warm-up launch and the fewest samples.
constexpr double SLOW_LAUNCH_SECONDS = 0.02;

}  // namespace product
