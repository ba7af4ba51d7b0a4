// The reference product and the one rule by which every kernel's elements are judged.
// docs/checking.md gives the reasons.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "src/checking/layout.h"
#include "src/common/host_device.h"

namespace checking {

// One element of the reference: a sum of products kept more precisely than T can.
// `magnitude` is the sum of the terms' sizes, which bounds what rounding can do.
template <typename T>
struct ReferenceSum;

template <>
struct ReferenceSum<float> {
  double sum = 0;
  float magnitude = 0;

  HOST_DEVICE void add(float a, float b) {
    sum += static_cast<double>(a) * static_cast<double>(b);
    magnitude += fabsf(a) * fabsf(b);
  }
  HOST_DEVICE double value() const { return sum; }
};

// Adds a * b to `sum`, and to `lost` what the product and the addition round away. Together they
// have about twice T's precision.
template <typename T>
HOST_DEVICE void add_compensated(T a, T b, T& sum, T& lost) {
  const T term = std::fma(a, b, T{0});  // a plain a * b might be fused into the next addition
  const T next = sum + term;
  const T taken = next - sum;
  lost += std::fma(a, b, -term) + ((sum - (next - taken)) + (term - taken));
  sum = next;
}

template <>
struct ReferenceSum<double> {
  double sum = 0;
  double lost = 0;
  double magnitude = 0;

  HOST_DEVICE void add(double a, double b) {
    add_compensated(a, b, sum, lost);
    magnitude += fabs(fma(a, b, 0.0));
  }
  HOST_DEVICE double value() const { return sum + lost; }
};

template <>
struct ReferenceSum<unsigned> {
  unsigned sum = 0;
  unsigned magnitude = 0;

  HOST_DEVICE void add(unsigned a, unsigned b) { sum += a * b; }
  HOST_DEVICE double value() const { return static_cast<int>(sum); }
};

// The reference for a whole product: two dense m x n arrays, the second of the element type.
struct Reference {
  double* values;
  void* magnitudes;
  int k;
  bool exact;             // the inputs are whole numbers whose sums leave no room for rounding
  bool moderate = false;  // no product or sum of the inputs comes near the ends of float's range
};

template <typename T>
HOST_DEVICE double as_number(T value) {
  if constexpr (std::is_integral_v<T>) return static_cast<int>(value);
  return value;
}

template <typename T>
HOST_DEVICE bool is_right(T got, double expected, T magnitude, const Reference& reference) {
  if (std::is_integral_v<T> || reference.exact) return as_number(got) == expected;
  if (is_unwritten(got)) return false;

  constexpr bool single = sizeof(T) == 4;
  constexpr double largest = single ? FLT_MAX : DBL_MAX;
  constexpr double rounding = single ? 0x1p-24 : 0x1p-53;
  constexpr double smallest = single ? 0x1p-149 : 0x1p-1074;
  const double value = as_number(got);
  const bool finite = fabs(value) <= largest;

  // Where the terms' sizes overflow, the order of the sum decides whether the sum does.
  if (!finite) return !(magnitude <= largest && fabs(expected) <= largest);
  const double tolerance = 4 * (1 + sqrt(static_cast<double>(reference.k))) * rounding *
                               fmin(as_number(magnitude), largest) +
                           reference.k * smallest;
  return fabs(value - expected) <= tolerance;
}

// The outcome of judging some or all of C's allocation.
struct Comparison {
  std::int64_t wrong;  // elements of C
  std::int64_t stray;  // elements written outside C
  double squared_error;
  double squared_norm;

  template <typename T>
  HOST_DEVICE void judge(const T* allocation, const Layout& layout, const Reference& reference,
                         std::int64_t index) {
    const T got = allocation[index];
    int row = 0;
    int col = 0;
    if (!layout.locate(index, row, col)) {
      stray += is_unwritten(got) ? 0 : 1;
      return;
    }
    const int place = row * layout.cols + col;
    const double expected = reference.values[place];
    const T magnitude = static_cast<const T*>(reference.magnitudes)[place];
    wrong += is_right(got, expected, magnitude, reference) ? 0 : 1;
    const double difference = as_number(got) - expected;
    if (fabs(difference) <= DBL_MAX) {
      squared_error += difference * difference;
      squared_norm += expected * expected;
    }
  }

  HOST_DEVICE void merge(const Comparison& other) {
    wrong += other.wrong;
    stray += other.stray;
    squared_error += other.squared_error;
    squared_norm += other.squared_norm;
  }

  bool passed() const { return wrong == 0 && stray == 0; }

  // In the Frobenius norm, over the finite elements.
  double relative_error() const {
    return squared_error == 0 ? 0 : std::sqrt(squared_error / squared_norm);
  }
};

}  // namespace checking
