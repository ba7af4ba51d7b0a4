// Brings a register tile's inputs into shared memory, one element to a copy: a row of odd length
// starts at any alignment, and this way the speed does not depend on it.
#pragma once

#include "kernels/common/async_copy.cuh"
#include "kernels/tuned/piece.h"

namespace tuned {
inline namespace ON_THIS_DEVICE {

// Gives the value back through a shuffle, which the compiler cannot see through. It then keeps the
// value in a register, where it would have worked it out from threadIdx in every turn of the loop.
__device__ __forceinline__ int keep_in_register(int value) {
  return __shfl_xor_sync(~0U, value, 0);
}

// DEPTH steps of both inputs. A is stored transposed, so that a thread's rows are neighbours too.
template <typename T, int ROWS, int COLS, int DEPTH>
struct alignas(16) Stage {
  T a[DEPTH][ROWS + 4];  // the padding spreads a warp's transposing stores over all banks
  T b[DEPTH][COLS];
};

template <typename T, int ROWS, int COLS, int DEPTH, int WARPS>
class Loader {
 public:
  // A part is one row of A or of B for each thread.
  static constexpr int A_PARTS = ROWS / (4 * WARPS);
  static constexpr int PARTS = A_PARTS + DEPTH / WARPS;
  static_assert(ROWS % (4 * WARPS) == 0 && COLS % 32 == 0 && DEPTH % WARPS == 0);

  __device__ __forceinline__ Loader(const Product<T>& product, const Piece& piece)
      : a_(product.a + piece.first_k + lane_ % 8),
        b_(product.b + std::int64_t{piece.first_k + warp_} * product.shape.ldb + piece.left +
           lane_),
        ldb_(product.shape.ldb),
        k_left_(piece.end_k - piece.first_k),
        cols_left_(keep_in_register(product.shape.n - piece.left - lane_)) {
    // Rows past the edge repeat the last one; their sums are never stored.
#pragma unroll
    for (int part = 0; part < A_PARTS; ++part) {
      a_offsets_[part] = min(piece.top + row_of_a(part), product.shape.m - 1) * product.shape.lda;
    }
  }

  // The first stage takes what is left over from whole ones, so no later copy need check its k.
  __device__ __forceinline__ void start_first(Stage<T, ROWS, COLS, DEPTH>& stage) {
    const int steps = (k_left_ - 1) % DEPTH + 1;
#pragma unroll
    for (int part = 0; part < PARTS; ++part) {
      copy(part, stage, [&](int step) { return step < steps; });
    }
    advance(steps);
  }

  __device__ __forceinline__ void start(int part, Stage<T, ROWS, COLS, DEPTH>& stage) const {
    copy(part, stage, [&](int /*step*/) { return has_more(); });
  }

  __device__ __forceinline__ void advance(int steps) {
    a_ += steps;
    b_ += std::int64_t{steps} * ldb_;
    k_left_ -= steps;
  }

  __device__ __forceinline__ bool has_more() const { return k_left_ > 0; }

 private:
  template <typename Inside>
  __device__ __forceinline__ void copy(int part, Stage<T, ROWS, COLS, DEPTH>& stage,
                                       Inside inside) const {
    if (part < A_PARTS) {
#pragma unroll
      for (int i = 0; i < DEPTH; i += 8) {
        start_copy(&stage.a[i][part * 4 * WARPS] + a_place_, a_ + a_offsets_[part] + i,
                   inside(i + lane_ % 8));
      }
    } else {
      const int rows_on = (part - A_PARTS) * WARPS;
#pragma unroll
      for (int col = 0; col < COLS; col += 32) {
        start_copy(&stage.b[rows_on][col] + b_place_, b_ + std::int64_t{rows_on} * ldb_ + col,
                   col < cols_left_ && inside(rows_on + warp_));
      }
    }
  }

  __device__ __forceinline__ int row_of_a(int part) const {
    return part * 4 * WARPS + warp_ * 4 + lane_ / 8;
  }

  int lane_ = threadIdx.x % 32;
  int warp_ = threadIdx.x / 32;
  int a_place_ = keep_in_register(lane_ % 8 * (ROWS + 4) + row_of_a(0));  // in a stage
  int b_place_ = keep_in_register(warp_ * COLS + lane_);
  const T* a_;
  const T* b_;
  unsigned a_offsets_[A_PARTS];
  int ldb_, k_left_, cols_left_;
};

}  // namespace ON_THIS_DEVICE
}  // namespace tuned
