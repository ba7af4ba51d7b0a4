// The inputs. Each element is a pure function of its place, so the GPU makes its own matrices,
// every run sees the same ones, and the host can recompute any element to explain a wrong product.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "src/common/host_device.h"

namespace checking {

enum class Fill {
  random,
  positive,
  ones,
  digits,
  whole,
  zeros,
  identity,
  // The rest need a floating-point type.
  normal,
  graded,
  scaled,
  overflowing,
  wide,
  subnormal,
  nonfinite,
};

enum class Operand { a, b, c };

// The SplitMix64 finaliser, over an element's place.
HOST_DEVICE inline std::uint64_t random_bits(Operand operand, int row, int col) {
  std::uint64_t bits = (static_cast<std::uint64_t>(row) << 32 | static_cast<unsigned>(col)) * 2 +
                       (operand == Operand::b ? 1 : 0);
  bits = (bits + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

// In (0, 1), from the low `width` bits.
HOST_DEVICE inline double fraction_of(std::uint64_t bits, int width) {
  const std::uint64_t range = std::uint64_t{1} << width;
  return (static_cast<double>(bits % range) + 0.5) / static_cast<double>(range);
}

// The fills that probe the ends of float's range.
HOST_DEVICE inline double extreme_input(Fill fill, Operand operand, int row, int col) {
  const std::uint64_t bits = random_bits(operand, row, col);
  const double value = 2 * fraction_of(bits, 40) - 1;
  // One draw for a whole row of A or column of B.
  const double line = fraction_of(random_bits(operand, operand == Operand::a ? row : col, -1), 40);
  const bool in_a = operand == Operand::a;
  double exponent = 0;
  switch (fill) {
    case Fill::graded:
      exponent = 12 * (2 * line - 1);
      break;
    case Fill::scaled:
      exponent = (in_a ? 30 : -30) * line;
      break;
    case Fill::overflowing:
      exponent = 30 * (2 * line - 1);
      break;
    case Fill::wide:
      // A's large columns meet B's small rows, so the small elements matter as much as the large.
      exponent = (in_a ? 12 : -12) *
                 (2 * fraction_of(random_bits(Operand::a, -1, in_a ? col : row), 40) - 1);
      break;
    case Fill::subnormal:
      exponent = in_a ? -39 : 6 * line - 3;
      break;
    default:
      if (line < 0.1 && (bits >> 40) % 64 == 0) return line < 0.05 ? value * HUGE_VAL : NAN;
  }
  return value * exp10(exponent);
}

template <typename T>
HOST_DEVICE T input_at(Fill fill, Operand operand, int row, int col) {
  const std::uint64_t bits = random_bits(operand, row, col);
  switch (fill) {
    case Fill::ones:
      return 1;
    case Fill::zeros:
      return 0;
    case Fill::digits:
      return static_cast<T>(1 + bits % 5);
    case Fill::whole: {
      // Never zero, so every term counts, and mixed in sign, so sums stay far below 2^24: exact.
      const int size = 1 + static_cast<int>(bits % 4);
      return static_cast<T>((bits & 4) != 0 ? size : -size);
    }
    case Fill::identity:
      if (operand == Operand::b) return row == col ? 1 : 0;
      break;
    default:
      break;
  }
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(fill == Fill::positive ? bits >> 33 : bits);
  } else {
    if (fill == Fill::positive) return static_cast<T>(fraction_of(bits, 52));
    if (fill == Fill::normal) {
      const double radius = sqrt(-2 * log(fraction_of(bits, 32)));
      return static_cast<T>(radius * cos(2 * M_PI * fraction_of(bits >> 32, 32)));
    }
    if (fill > Fill::normal) return static_cast<T>(extreme_input(fill, operand, row, col));
    return static_cast<T>(2 * fraction_of(bits, 52) - 1);
  }
}

}  // namespace checking
