// Sums for the reference that keep to float arithmetic, since most cards do double 32 or 64 times
// slower. Each must be folded into its double at least every FOLD_TERMS terms.
#pragma once

#include <cmath>

#include "src/common/host_device.h"

constexpr int FOLD_TERMS = 256;

// For floats of moderate size. It carries what each product and each addition rounds away, and so
// is off by at most (FOLD_TERMS x 2^-24)^2 = 2^-32 of the magnitude.
struct CompensatedSum {
  double folded = 0;
  float sum = 0;
  float lost = 0;
  float magnitude = 0;

  HOST_DEVICE void add(float a, float b) {
    const float term = fmaf(a, b, 0.0F);  // a plain a * b might be fused into the next addition
    const float next = sum + term;
    const float taken = next - sum;
    lost += fmaf(a, b, -term) + ((sum - (next - taken)) + (term - taken));
    sum = next;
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
