// How long things take that go on at once, and get in each other's way.
#pragma once

#include <cmath>
#include <initializer_list>

// The largest, and somewhat more where others are about level with it. A higher power adds less.
inline double soft_maximum(std::initializer_list<double> parts, double power) {
  double sum = 0;
  for (const double part : parts) sum += std::pow(part, power);
  return std::pow(sum, 1 / power);
}
