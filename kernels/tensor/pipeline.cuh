// The product of the packed inputs. One block stays on each multiprocessor and takes tile after
// tile. One of its threads keeps a ring of stages full through the copy engine, while two
// warpgroups, 64 rows of the tile each, take turns on the tensor cores.
#pragma once

#include "kernels/tensor/sums.cuh"

namespace tensor {

constexpr int WARPGROUP = 128;
constexpr int MULTIPLYING_WARPS = 8;
constexpr int PIPELINE_THREADS = 3 * WARPGROUP;
constexpr int STAGES = 5;

template <typename T, int COLS>
struct alignas(1024) Ring {  // the swizzle repeats every 1024 bytes
  struct Stage {
    unsigned char a[TILE_ROWS][SLICE_BYTES];
    unsigned char b[COLS][SLICE_BYTES];
  };
  Stage stages[STAGES];
  ptx::Barrier full[STAGES];
  ptx::Barrier empty[STAGES];
  T staging[MULTIPLYING_WARPS][16][40];  // for the epilogue; padded against bank conflicts
};

template <typename T, int COLS>
__device__ __forceinline__ void produce(Ring<T, COLS>& ring, const Inputs<T>& inputs,
                                        TileGrid grid) {
  ptx::RingPosition<STAGES> at;
  for (int tile = blockIdx.x; tile < grid.tiles(); tile += gridDim.x) {
    const TileGrid::Place place = grid.place_of(tile);
    for (int step = 0; step < inputs.a.packed.steps; ++step, at.advance()) {
      auto& stage = ring.stages[at.stage];
      ptx::Barrier& full = ring.full[at.stage];
      ring.empty[at.stage].wait(at.phase ^ 1);
      full.arrive_expecting(sizeof stage);
      ptx::bulk_copy(stage.a, inputs.a.packed.slice(place.down * TILE_ROWS, step), sizeof stage.a,
                     full);
      ptx::bulk_copy(stage.b, inputs.b.packed.slice(place.across * COLS, step), sizeof stage.b,
                     full);
    }
  }
}

// Stores one warp's 16 rows, undoing the scaling. wgmma leaves a lane two neighbours in each group
// of eight columns, so they pass through shared memory to let the lanes write whole rows.
template <typename T, int COLS>
__device__ __forceinline__ void store(const Sums<T, COLS>& sums, T (&staging)[16][40],
                                      const Inputs<T>& inputs, T* c, int ldc, int top, int left) {
  constexpr bool scaled = std::is_same_v<T, float>;
  constexpr int PIECES = divide_up(COLS, 32);
  const int lane = threadIdx.x % 32;
  const int end_col = min(left + COLS, inputs.b.lines);

  T row_factors[2] = {1, 1};
  T col_factors[PIECES];
#pragma unroll
  for (int piece = 0; piece < PIECES; ++piece) {
    col_factors[piece] = 1;
    if constexpr (scaled) {
      col_factors[piece] = __ldcg(&inputs.b.unscale[min(left + piece * 32 + lane, end_col - 1)]);
    }
  }
  if constexpr (scaled) {
    row_factors[0] = __ldcg(&inputs.a.unscale[min(top + lane / 4, inputs.a.lines - 1)]);
    row_factors[1] = __ldcg(&inputs.a.unscale[min(top + lane / 4 + 8, inputs.a.lines - 1)]);
  }

#pragma unroll
  for (int piece = 0; piece < PIECES; ++piece) {
#pragma unroll
    for (int i = 0; i < 16 && piece * 16 + i < Sums<T, COLS>::COUNT; ++i) {
      const int half = i / 2 % 2;
      staging[half * 8 + lane / 4][i / 4 * 8 + lane % 4 * 2 + i % 2] =
          sums.result(piece * 16 + i) * row_factors[half];
    }
    __syncwarp();
    const int col = left + piece * 32 + lane;
#pragma unroll
    for (int row = 0; row < 16; ++row) {
      const T value = staging[row][lane] * col_factors[piece];
      if (top + row < inputs.a.lines && col < end_col) c[(top + row) * ldc + col] = value;
    }
    __syncwarp();
  }
}

template <typename T, int COLS>
__device__ __forceinline__ void consume(Ring<T, COLS>& ring, const Inputs<T>& inputs, TileGrid grid,
                                        T* c, int ldc) {
  const int warp = static_cast<int>(ptx::warp_of_block());
  const int warpgroup = warp / 4;
  if (warpgroup == 1) ptx::pass_turn(warpgroup);
  ptx::RingPosition<STAGES> at;
  for (int tile = blockIdx.x; tile < grid.tiles(); tile += gridDim.x) {
    Sums<T, COLS> sums;
    for (int step = 0; step < inputs.a.packed.steps; ++step, at.advance()) {
      const auto& stage = ring.stages[at.stage];
      ring.full[at.stage].wait(at.phase);
      // Left to themselves the two fall into step, and the tensor cores idle while both absorb.
      ptx::wait_for_turn(warpgroup);
      sums.start_step(ptx::describe(stage.a[warpgroup * 64]), ptx::describe(stage.b));
      ptx::pass_turn(warpgroup);
      ptx::finish_products();
      if (threadIdx.x % 32 == 0) ring.empty[at.stage].arrive();
      sums.absorb_step();
    }
    const TileGrid::Place place = grid.place_of(tile);
    store(sums, ring.staging[warp], inputs, c, ldc, place.down * TILE_ROWS + warp * 16,
          place.across * COLS);
  }
}

template <typename T, int COLS>
__global__ void __launch_bounds__(PIPELINE_THREADS, 1)
    multiply_tensor([[maybe_unused]] Inputs<T> inputs, [[maybe_unused]] TileGrid grid,
                    [[maybe_unused]] T* c, [[maybe_unused]] int ldc) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(1024) unsigned char shared_memory[];
  Ring<T, COLS>& ring = *reinterpret_cast<Ring<T, COLS>*>(shared_memory);
  if (threadIdx.x == 0) ptx::initialise_ring(ring.full, 1, ring.empty, MULTIPLYING_WARPS);
  __syncthreads();

  wait_for_earlier_kernels();
  if (std::is_same_v<T, float> && inputs.unsafe.is_made()) return;

  if (threadIdx.x >= 2 * WARPGROUP) {
    ptx::shrink_registers_to<40>();
    if (threadIdx.x == 2 * WARPGROUP) produce(ring, inputs, grid);
  } else {
    ptx::grow_registers_to<232>();
    consume(ring, inputs, grid, c, ldc);
  }
#endif
}

}  // namespace tensor
