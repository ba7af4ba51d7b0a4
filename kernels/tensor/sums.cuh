// The arithmetic: how a warpgroup builds float and int products from one step's slices.
// A thread holds COLS / 2 of the warpgroup's 64 x COLS sums. start_step only sets the
// tensor cores going; absorb_step is called once they have finished.
#pragma once

#include "kernels/tensor/plan.cuh"
#include "kernels/tensor/ptx.cuh"

namespace tensor {

// One wgmma reads 32 bytes of each slice, and a descriptor counts in sixteens.
constexpr int QUARTER = 2;

template <typename T, int COLS>
class Sums;

// (a_high + a_low)(b_high + b_low), less the low x low term, which is below float's last bit.
template <int COLS>
class Sums<float, COLS> {
 public:
  static constexpr int COUNT = COLS / 2;

  // Tensor cores truncate as they add, and the bias grows with the sum. So each step starts from
  // zero, takes its small terms first, and is then added to the total with proper rounding.
  __device__ __forceinline__ void start_step(std::uint64_t a, std::uint64_t b) {
    constexpr int LOW = 2 * QUARTER;
    ptx::begin_products();
    ptx::multiply_halves<0>(step_, a + LOW, b);
    ptx::multiply_halves<1>(step_, a + LOW + QUARTER, b + QUARTER);
    ptx::multiply_halves<1>(step_, a, b + LOW);
    ptx::multiply_halves<1>(step_, a + QUARTER, b + LOW + QUARTER);
    ptx::multiply_halves<1>(step_, a, b);
    ptx::multiply_halves<1>(step_, a + QUARTER, b + QUARTER);
  }

  __device__ __forceinline__ void absorb_step() {
    ptx::pin(step_);
#pragma unroll
    for (int i = 0; i < COUNT; ++i) total_[i] += step_[i];
    ptx::pin(total_);
  }

  __device__ __forceinline__ float result(int i) const { return total_[i]; }

 private:
  float total_[COUNT] = {};
  float step_[COUNT];
};

// Byte i of a times byte j of b is worth 256^(i + j), so modulo 2^32 only the ten pairs with
// i + j < 4 count. Each power has its own sums, and they wrap just as the result should.
template <int COLS>
class Sums<unsigned, COLS> {
 public:
  static constexpr int COUNT = COLS / 2;

  __device__ __forceinline__ void start_step(std::uint64_t a, std::uint64_t b) {
    ptx::begin_products();
#pragma unroll
    for (int i = 0; i < 4; ++i) {
#pragma unroll
      for (int j = 0; i + j < 4; ++j) {
        ptx::multiply_bytes(by_power_[i + j], a + i * QUARTER, b + j * QUARTER);
      }
    }
  }

  __device__ __forceinline__ void absorb_step() {
#pragma unroll
    for (auto& sums : by_power_) ptx::pin(sums);
  }

  __device__ __forceinline__ unsigned result(int i) const {
    return by_power_[0][i] + (by_power_[1][i] << 8) + (by_power_[2][i] << 16) +
           (by_power_[3][i] << 24);
  }

 private:
  unsigned by_power_[4][COUNT] = {};
};

}  // namespace tensor
