// Summaries of repeated times that one stray sample cannot move.
#pragma once

#include <chrono>
#include <vector>

// `values` must not be empty.
double median(std::vector<double> values);

// The median absolute deviation, scaled to match a standard deviation, over the median.
double relative_spread(const std::vector<double>& values);

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
