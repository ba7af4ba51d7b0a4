// Sums for the reference that keep to float arithmetic, since most cards do double 32 or 64 times
// slower. Each must be folded into its double at least every FOLD_TERMS terms.
#pragma once

#include "src/checking/reference.h"

namespace checking {

constexpr int FOLD_TERMS = 256;

// For floats of moderate size. Off by at most (FOLD_TERMS x 2^-24)^2 = 2^-32 of the magnitude.
struct CompensatedSum {
  double folded = 0;
  float sum = 0;
  float lost = 0;
  float magnitude = 0;

  HOST_DEVICE void add(float a, float b) {
    add_compensated(a, b, sum, lost);
    magnitude += fabsf(a) * fabsf(b);
  }
  HOST_DEVICE void fold() {
    folded = value();
    sum = lost = 0;
  }
  HOST_DEVICE double value() const { return folded + (static_cast<double>(sum) + lost); }
};

// For the second pass's small whole numbers, where nothing is rounded.
struct WholeSum {
  double folded = 0;
  float sum = 0;
  float magnitude = 0;  // an exact product has no tolerance

  HOST_DEVICE void add(float a, float b) { sum += a * b; }
  HOST_DEVICE void fold() {
    folded = value();
    sum = 0;
  }
  HOST_DEVICE double value() const { return folded + sum; }
};

}  // namespace checking
