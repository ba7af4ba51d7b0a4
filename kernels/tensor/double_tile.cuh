// A tile of a double product on the FP64 tensor cores, for `tuned`'s kernel (tuned/share.cuh).
//
// These cores take double as it is, so nothing is split or packed. Elements are copied one at a
// time, which costs little beside arithmetic this slow, and works at any alignment.
#pragma once

#include "kernels/common/async_copy.cuh"
#include "kernels/tensor/ptx.cuh"
#include "kernels/tuned/piece.h"

namespace tensor {

template <int TILE_ROWS, int TILE_COLS, int WARP_ROWS, int STAGES, int MOST_BLOCKS>
class DoubleTile {
 public:
  using Element = double;
  static constexpr int ROWS = TILE_ROWS, COLS = TILE_COLS, DEPTH = 16, BLOCKS = MOST_BLOCKS;
  static constexpr int WARP_COLS = 32;
  static constexpr int THREADS = 32 * (ROWS / WARP_ROWS) * (COLS / WARP_COLS);

  // The paddings keep a warp's reads and writes free of bank conflicts.
  struct Stage {
    double a[ROWS][DEPTH + 4];
    double b[DEPTH][COLS + 4];
  };
  union Memory {
    Stage stages[STAGES];
    double2 tile[ROWS][COLS / 2 + 4];
  };

  __device__ __forceinline__ static void multiply(const Product<double>& product,
                                                  const tuned::Piece& piece, Memory& memory,
                                                  double (&totals)[ROWS * COLS / THREADS]) {
    Sums sums = {};
    accumulate(Loader(product, piece), divide_up(piece.end_k - piece.first_k, DEPTH), memory, sums);
    gather(sums, memory, totals);
  }

 private:
  // One instruction multiplies 16 x 4 by 4 x 8. A warp's share is DOWN x ACROSS of those.
  static constexpr int K = 4;
  static constexpr int DOWN = WARP_ROWS / 16, ACROSS = WARP_COLS / 8, STEPS = DEPTH / K;
  using Sums = double[DOWN][ACROSS][4];

  // The instruction sees a warp as eight groups of four lanes.
  struct Place {
    int group = threadIdx.x % 32 / 4;
    int member = threadIdx.x % 4;
    int top = threadIdx.x / 32 / (COLS / WARP_COLS) * WARP_ROWS;
    int left = threadIdx.x / 32 % (COLS / WARP_COLS) * WARP_COLS;
  };

  struct Fragment {
    double a[DOWN][2];
    double b[ACROSS];

    __device__ __forceinline__ void read(const Stage& stage, int step, const Place& me) {
      const int k = step * K + me.member;
#pragma unroll
      for (int i = 0; i < 2 * DOWN; ++i) a[i / 2][i % 2] = stage.a[me.top + i * 8 + me.group][k];
#pragma unroll
      for (int j = 0; j < ACROSS; ++j) b[j] = stage.b[k][me.left + j * 8 + me.group];
    }

    __device__ __forceinline__ void multiply_into(Sums& sums) const {
#pragma unroll
      for (int i = 0; i < DOWN; ++i) {
#pragma unroll
        for (int j = 0; j < ACROSS; ++j) ptx::multiply_doubles(sums[i][j], a[i], b[j]);
      }
    }
  };

  // A thread copies down one column of A's stage and one of B's, with zeros past the edges.
  class Loader {
   public:
    __device__ __forceinline__ Loader(const Product<double>& product, const tuned::Piece& piece)
        : lda_(product.shape.lda),
          ldb_(product.shape.ldb),
          a_(product.a + std::int64_t{piece.top + a_row_} * lda_ + piece.first_k + a_step_),
          b_(product.b + std::int64_t{piece.first_k + b_step_} * ldb_ + piece.left + b_col_),
          rows_left_(product.shape.m - piece.top - a_row_),
          k_left_(piece.end_k - piece.first_k),
          col_inside_(piece.left + b_col_ < product.shape.n) {}

    // One of a stage's STEPS parts.
    __device__ __forceinline__ void start(int part, Stage& stage) const {
#pragma unroll
      for (int i = 0; i < ROWS / STEPS; i += THREADS / DEPTH) {
        const int down = part * (ROWS / STEPS) + i;
        start_copy(&stage.a[a_row_ + down][a_step_], a_ + std::int64_t{down} * lda_,
                   down < rows_left_ && a_step_ < k_left_);
      }
#pragma unroll
      for (int i = 0; i < K; i += THREADS / COLS) {
        const int down = part * K + i;
        start_copy(&stage.b[b_step_ + down][b_col_], b_ + std::int64_t{down} * ldb_,
                   col_inside_ && b_step_ + down < k_left_);
      }
    }

    __device__ __forceinline__ void advance() {
      close_group_of_copies();
      a_ += DEPTH;
      b_ += std::int64_t{DEPTH} * ldb_;
      k_left_ -= DEPTH;
    }

   private:
    int a_row_ = threadIdx.x / DEPTH, a_step_ = threadIdx.x % DEPTH;
    int b_step_ = threadIdx.x / COLS, b_col_ = threadIdx.x % COLS;
    int lda_, ldb_;
    const double* a_;
    const double* b_;
    int rows_left_, k_left_;
    bool col_inside_;
  };

  // The stages form a ring: while one is used, the one that was used before is filled again.
  __device__ __forceinline__ static void accumulate(Loader loader, int turns, Memory& memory,
                                                    Sums& sums) {
    const Place me{};
    __syncthreads();  // The block has finished with what shared memory held before.
#pragma unroll 1
    for (int stage = 0; stage < STAGES - 1; ++stage, loader.advance()) {
#pragma unroll
      for (int part = 0; part < STEPS; ++part) loader.start(part, memory.stages[stage]);
    }
    finish_groups_but<STAGES - 2>();
    __syncthreads();

    int current = 0;
    int refilled = STAGES - 1;
    Fragment fragments[2];
    fragments[0].read(memory.stages[current], 0, me);
#pragma unroll 1
    for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
      for (int step = 0; step < STEPS; ++step) {
        loader.start(step, memory.stages[refilled]);
        if (step == STEPS - 1) {
          loader.advance();
          finish_groups_but<STAGES - 2>();
          __syncthreads();  // The next stage is full, and this one has been read.
          refilled = current;
          current = current == STAGES - 1 ? 0 : current + 1;
        }
        fragments[(step + 1) % 2].read(memory.stages[current], (step + 1) % STEPS, me);
        fragments[step % 2].multiply_into(sums);
      }
    }
    finish_copies();
  }

  // A lane holds pairs from many rows, so the sums pass through shared memory.
  __device__ __forceinline__ static void gather(const Sums& sums, Memory& memory,
                                                double (&totals)[ROWS * COLS / THREADS]) {
    const Place me{};
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 2 * DOWN; ++i) {
#pragma unroll
      for (int j = 0; j < ACROSS; ++j) {
        const double* pair = &sums[i / 2][j][i % 2 * 2];
        memory.tile[me.top + i * 8 + me.group][me.left / 2 + j * 4 + me.member] = {pair[0],
                                                                                   pair[1]};
      }
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ROWS * COLS / THREADS; ++i) {
      const int row = i * (THREADS / COLS) + threadIdx.x / COLS;
      totals[i] = reinterpret_cast<const double*>(memory.tile[row])[threadIdx.x % COLS];
    }
  }
};

}  // namespace tensor
