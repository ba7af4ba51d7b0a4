// What becomes of a warp's sums in a double product: those of one tile are added up, always in the
// same order, and stored. Warps do not wait for one another, except for the teams of a small tile.
#pragma once

#include "kernels/common/flag.cuh"
#include "kernels/tensor/double_tile.cuh"

namespace tensor {

// Leaves the total with team 0.
template <typename Tile>
__device__ __forceinline__ void add_teams(typename Tile::Sums& sums, typename Tile::Memory& memory,
                                          const typename Tile::Place& me) {
  const auto slot = [&](int team, int pair) -> double2& {
    const int warp = (team - 1) * Tile::TEAM_WARPS + me.warp;
    return memory.of_other_teams[(warp * Tile::PAIRS + pair) * 32 + me.lane];
  };
  ptx::sync_first_threads<Tile::CONSUMER_THREADS>();  // The last tile's sums have been read.
  if (me.team > 0) {
    Tile::for_each_pair(sums, [&](int i, double x, double y) { slot(me.team, i) = {x, y}; });
  }
  ptx::sync_first_threads<Tile::CONSUMER_THREADS>();
  if (me.team > 0) return;
#pragma unroll
  for (int team = 1; team < Tile::TEAMS; ++team) {
    Tile::for_each_pair(sums, [&](int i, double& x, double& y) {
      const double2 theirs = slot(team, i);
      x += theirs.x;
      y += theirs.y;
    });
  }
}

template <typename Tile>
__device__ __forceinline__ void store_partial(typename Tile::Sums& sums,
                                              typename Tile::Partial& partial, int lane,
                                              std::uint64_t launch_number) {
  Tile::for_each_pair(sums, [&](int i, double x, double y) {
    __stcg(&partial.pairs[i][lane], double2{x, y});
  });
  __syncwarp();  // Every lane's sums can be seen before the flag can.
  if (lane == 0) raise_flag(partial.ready, launch_number);
}

template <typename Tile>
__device__ __forceinline__ void add_partial(typename Tile::Sums& sums,
                                            const typename Tile::Partial& partial, int lane,
                                            std::uint64_t launch_number) {
  wait_for_flag(partial.ready, launch_number);
  Tile::for_each_pair(sums, [&](int i, double& x, double& y) {
    const double2 theirs = __ldcg(&partial.pairs[i][lane]);
    x += theirs.x;
    y += theirs.y;
  });
}

struct DoubleOutput {
  double* elements;
  int rows, cols, stride;
};

// These store the warp's sums, whose corner is at (top, left). Where C's rows start on 16 bytes and
// hold whole pairs, each lane stores its own.
__device__ __forceinline__ bool takes_pairs(const DoubleOutput& c) {
  return reinterpret_cast<std::uintptr_t>(c.elements) % 16 == 0 && (c.stride | c.cols) % 2 == 0;
}

template <typename Tile>
__device__ __forceinline__ void store_pairs(const typename Tile::Sums& sums, const DoubleOutput& c,
                                            int top, int left, const typename Tile::Place& me) {
  const int row = top + me.member, col = left + 2 * me.group;
  double* target = c.elements + (std::int64_t{row} * c.stride + col);
#pragma unroll
  for (int i = 0; i < 2 * Tile::MMAS_DOWN; ++i, target += std::int64_t{4} * c.stride) {
#pragma unroll
    for (int j = 0; j < Tile::MMAS_ACROSS; ++j) {
      const double(&four)[4] = sums[i / 2][j];
      if (row + 4 * i < c.rows && col + PANEL * j < c.cols) {
        __stcs(reinterpret_cast<double2*>(target + PANEL * j), {four[i % 2], four[i % 2 + 2]});
      }
    }
  }
}

// Otherwise they pass through shared memory, so that the lanes still write whole sectors.
template <typename Tile>
__device__ __forceinline__ void store_staged(const typename Tile::Sums& sums,
                                             typename Tile::Memory& memory, const DoubleOutput& c,
                                             int top, int left, const typename Tile::Place& me) {
  constexpr int ACROSS = Tile::WARP_COLS;  // lanes along a row
  static_assert(32 % ACROSS == 0);
  auto& staging = memory.staging[me.warp];
  const int row = me.lane / ACROSS;
  const int col = me.lane % ACROSS;
  const int rows_left = left + col < c.cols ? c.rows - top - row : 0;
  double* const first = c.elements + (std::int64_t{top + row} * c.stride + left + col);
#pragma unroll
  for (int i = 0; i < Tile::MMAS_DOWN; ++i) {
#pragma unroll
    for (int j = 0; j < 2 * Tile::MMAS_ACROSS; ++j) {
      const double(&four)[4] = sums[i][j / 2];
      staging[me.member + j % 2 * 4][j / 2 * 8 + me.group] = {four[j % 2], four[j % 2 + 2]};
    }
    __syncwarp();
#pragma unroll
    for (int down = 0; down < 8; down += 32 / ACROSS) {
      const double sum = reinterpret_cast<const double*>(staging[row + down])[col];
      if (8 * i + down < rows_left) __stcs(&first[std::int64_t{8 * i + down} * c.stride], sum);
    }
    __syncwarp();
  }
}

// A deep product is cut into many parts, too many for one block to add up. Each part then goes to a
// matrix of its own, and this kernel adds those. `groups` threads share each element's parts.
constexpr int ADDING_THREADS = 256;
constexpr int PARTS_AT_A_TIME = 8;

static __global__ void __launch_bounds__(ADDING_THREADS)
    add_parts(const double* parts, int count, int groups, DoubleOutput c) {
  __shared__ double of_thread[ADDING_THREADS];
  const int width = ADDING_THREADS / groups;
  const int group = threadIdx.x / width;
  const int element = blockIdx.x * width + threadIdx.x % width;
  const int elements = c.rows * c.cols;
  double* const target =
      c.elements + (std::int64_t{element / c.cols} * c.stride + element % c.cols);
  wait_for_earlier_kernels();

  double sum = 0;
  for (int first = group; first < count && element < elements; first += PARTS_AT_A_TIME * groups) {
    double terms[PARTS_AT_A_TIME];
#pragma unroll
    for (int i = 0; i < PARTS_AT_A_TIME; ++i) {
      const int part = first + i * groups;
      terms[i] = part < count ? __ldcg(&parts[part * elements + element]) : 0;
    }
#pragma unroll
    for (const double term : terms) sum += term;
  }
  of_thread[threadIdx.x] = sum;
  __syncthreads();
  if (group > 0 || element >= elements) return;
  for (int other = 1; other < groups; ++other) sum += of_thread[threadIdx.x + other * width];
  *target = sum;
}

}  // namespace tensor
