// How a float becomes two halves, and the guard that says when that is safe.
// docs/kernels.md derives the bounds.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "kernels/common/launching.cuh"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

namespace tensor {
inline namespace ON_THIS_DEVICE {

// A line is a row of A or a column of B. Each is scaled by a power of two, which is exact, so that
// its largest element lies in [2^14, 2^15), near the top of FP16's range.
constexpr int SCALED_EXPONENT = 14;

// With every line's largest element within 2^-48 and 2^48, no product or sum can leave float's
// range.
constexpr int SAFE_EXPONENT = 48;

// Far below its line's largest, an element loses bits to FP16's underflow. The loss is harmless if
// most of each sum is made of large terms, so each stretch of a line may hold only so many elements
// that are small after scaling.
constexpr float SMALL = 256;
constexpr int STRETCH = 256;
constexpr int MOST_SMALL_IN_A_STRETCH = 48;  // and in proportion, where k is shorter than that

// In a shorter sum, the tolerance has too little room for the tensor cores' truncation.
constexpr int SHORTEST_SAFE_SUM = 64;

// These compare as the magnitudes do, with Inf and NaN above every number.
__device__ __forceinline__ unsigned magnitude_bits(float value) {
  unsigned bits;
  memcpy(&bits, &value, sizeof bits);
  return bits & 0x7FFFFFFF;
}

__device__ __forceinline__ float power_of_two(int exponent) {
  const unsigned bits = static_cast<unsigned>(exponent + 127) << 23;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

struct LineScale {
  bool in_range;
  float scale, unscale;
};

__device__ __forceinline__ LineScale scale_for(unsigned largest_bits) {
  const int exponent = static_cast<int>(largest_bits >> 23) - 127;
  if (exponent < -SAFE_EXPONENT || exponent >= SAFE_EXPONENT) return {largest_bits == 0, 1, 1};
  return {true, power_of_two(SCALED_EXPONENT - exponent), power_of_two(exponent - SCALED_EXPONENT)};
}

// Two neighbours, each rounded to the nearest FP16 number, and what the rounding left over.
struct HalfPair {
  unsigned bits;
  float first_rest, second_rest;
};

#ifdef __CUDACC__

__device__ __forceinline__ HalfPair round_to_halves(float first, float second) {
  const __half2 pair = __floats2half2_rn(first, second);
  unsigned bits;
  memcpy(&bits, &pair, sizeof bits);
  return {bits, first - __low2float(pair), second - __high2float(pair)};
}

#else

// The emulator has no FP16 type, so it counts in units of the last place.
inline HalfPair round_to_halves(float first, float second) {
  const auto round = [](float& value) {
    if (!(std::fabs(value) < 65520)) return 0x7C00U;
    const int exponent = std::max(std::ilogb(value), -14);
    const float units = std::nearbyint(std::ldexp(value, 10 - exponent));
    const unsigned sign = std::signbit(value) ? 0x8000 : 0;
    value -= std::ldexp(units, exponent - 10);
    return sign + ((exponent + 14) << 10) + static_cast<unsigned>(std::fabs(units));
  };
  const unsigned bits = round(first) | round(second) << 16;
  return {bits, first, second};
}

#endif

}  // namespace ON_THIS_DEVICE
}  // namespace tensor
