// A tile of a double product whose warps load their fragments straight from global memory. With no
// ring to set up it starts sooner than double_kernel.cuh, which decides small products, and thin
// ones share too little for a ring to save anything. tuned/share.cuh runs it.
#pragma once

#include "kernels/tensor/double_choice.h"
#include "kernels/tensor/ptx.cuh"
#include "kernels/tuned/share.cuh"

namespace tensor {

// A team of DOWN x ACROSS warps covers the tile once, and the teams take turns along k. A warp has
// the loads of STEPS steps on their way at once.
template <int DOWN, int ACROSS, int WARP_ROWS, int WARP_COLS, int TEAMS, int STEPS, int RESIDENT>
struct DirectTile {
  using Element = double;
  static constexpr int THREADS = 32 * DOWN * ACROSS * TEAMS, BLOCKS = RESIDENT;
  static constexpr int ROWS = DOWN * WARP_ROWS, COLS = ACROSS * WARP_COLS;
  static constexpr int DEPTH = 8 * STEPS * TEAMS;
  static constexpr int MMAS_DOWN = WARP_ROWS / 8, MMAS_ACROSS = WARP_COLS / 16;
  using Memory = double[TEAMS][ROWS][COLS + 2];  // padded against bank conflicts

  __device__ __forceinline__ static void multiply(
      [[maybe_unused]] const Product<double>& product, [[maybe_unused]] const tuned::Piece& piece,
      [[maybe_unused]] Memory& memory,
      [[maybe_unused]] double (&totals)[divide_up(ROWS * COLS, THREADS)]) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL  // the homework's key compiles this for other cards too
    const Shape& shape = product.shape;
    const int group = threadIdx.x % 32 / 4, member = threadIdx.x % 4;
    const int warp = threadIdx.x / 32 % (DOWN * ACROSS), team = threadIdx.x / 32 / (DOWN * ACROSS);
    const int top = warp / ACROSS * WARP_ROWS, left = warp % ACROSS * WARP_COLS;
    const int row = piece.top + top + group, col = piece.left + left + group;

    const auto a_at = [&](int down, int k) {
      const bool inside = row + down < shape.m && k < shape.k;
      return inside ? __ldg(product.a + (row + down) * shape.lda + k) : 0;
    };
    const auto b_at = [&](int k, int across) {
      const bool inside = col + across < shape.n && k < shape.k;
      return inside ? __ldg(product.b + (k * shape.ldb + col) + across) : 0;
    };

    // As in double_tile.cuh, the instruction is given B's transpose and A's.
    double sums[MMAS_DOWN][MMAS_ACROSS][4] = {};
#pragma unroll 1
    for (int k0 = piece.first_k + team * 8 * STEPS; k0 < piece.end_k; k0 += DEPTH) {
      double2 a[STEPS][MMAS_DOWN];
      double2 b[STEPS][MMAS_ACROSS][2];
#pragma unroll
      for (int step = 0; step < STEPS; ++step) {
        const int at = k0 + 8 * step + member;
#pragma unroll
        for (int i = 0; i < MMAS_DOWN; ++i) a[step][i] = {a_at(8 * i, at), a_at(8 * i, at + 4)};
#pragma unroll
        for (int j = 0; j < 2 * MMAS_ACROSS; ++j) {
          b[step][j / 2][j % 2] = {b_at(at + j % 2 * 4, j / 2 * 16),
                                   b_at(at + j % 2 * 4, j / 2 * 16 + 8)};
        }
      }
#pragma unroll
      for (int step = 0; step < STEPS; ++step) {
#pragma unroll
        for (int i = 0; i < MMAS_DOWN * MMAS_ACROSS; ++i) {
          ptx::multiply_doubles(sums[i / MMAS_ACROSS][i % MMAS_ACROSS], b[step][i % MMAS_ACROSS],
                                a[step][i / MMAS_ACROSS]);
        }
      }
    }

    __syncthreads();  // The totals of the tile before have been read.
#pragma unroll
    for (int i = 0; i < MMAS_DOWN * MMAS_ACROSS * 4; ++i) {
      const int down = i / 4 / MMAS_ACROSS, across = i / 4 % MMAS_ACROSS;
      memory[team][top + 8 * down + 2 * member + i % 2]
            [left + 16 * across + i / 2 % 2 * 8 + group] = sums[down][across][i % 4];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < divide_up(ROWS * COLS, THREADS); ++i) {
      const int element = (i * THREADS + threadIdx.x) % (ROWS * COLS);
      totals[i] = 0;
#pragma unroll
      for (const auto& of_team : memory) totals[i] += of_team[element / COLS][element % COLS];
    }
#endif
  }
};

// For these, and for `tuned`'s tiles for vectors.
template <typename Tile>
tuned::Option direct_option(tuned::TileCycles cycles) {
  tuned::Option option = tuned::option<Tile>(cycles);
  option.queue = [](const Operands& operands, const Schedule& schedule, tuned::Request request) {
    tuned::queue_shares<Tile>(operands, along_rows_if_short(schedule, operands.shape), request);
  };
  option.cost_rule = direct_cycles;
  return option;
}

}  // namespace tensor
