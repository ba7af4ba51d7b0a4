// The kernel around any tile (piece.h): a block works through its share of the schedule, and the
// parts of a tile that was cut along k are added up in a fixed order.
#pragma once

#include "kernels/common/flag.cuh"
#include "kernels/tuned/piece.h"
#include "kernels/tuned/schedule.h"
#include "kernels/tuned/tuned.h"

namespace tuned {
inline namespace ON_THIS_DEVICE {

template <typename Tile>
constexpr int TOTALS = sizeof(Totals<Tile>) / sizeof(typename Tile::Element);

// One block's slot in the split-K workspace: its sums for a tile that a later block will finish.
template <typename Tile>
struct Partial {
  typename Tile::Element totals[TOTALS<Tile>][Tile::THREADS];
  alignas(128) volatile std::uint64_t ready;
};

template <typename Tile>
__device__ __forceinline__ void store_partial(const Totals<Tile>& totals, Partial<Tile>& partial,
                                              std::uint64_t launch_number) {
#pragma unroll
  for (int i = 0; i < TOTALS<Tile>; ++i) __stcg(&partial.totals[i][threadIdx.x], totals[i]);
  __syncthreads();  // Every thread's totals can be seen before the flag can.
  if (threadIdx.x == 0) raise_flag(partial.ready, launch_number);
}

// Waits for all the parts at once, and then reads several at a time: a deep product has dozens.
template <typename Tile>
__device__ __forceinline__ void add_partials(Totals<Tile>& totals, const Partial<Tile>* parts,
                                             int count, std::uint64_t launch_number) {
  for (int part = threadIdx.x; part < count; part += Tile::THREADS) {
    wait_for_flag(parts[part].ready, launch_number);
  }
  __syncthreads();

  constexpr int AT_A_TIME = TOTALS<Tile> <= 2 ? 16 : divide_up(32, TOTALS<Tile>);
#pragma unroll 1
  for (int first = 0; first < count; first += AT_A_TIME) {
#pragma unroll
    for (int i = 0; i < TOTALS<Tile>; ++i) {
#pragma unroll
      for (int turn = 0; turn < AT_A_TIME; ++turn) {
        const auto total =
            __ldcg(&parts[turn == 0 ? first : min(first + turn, count - 1)].totals[i][threadIdx.x]);
        if (turn == 0 || first + turn < count) totals[i] += total;
      }
    }
  }
}

// Streaming stores leave L2 sooner, and main memory takes a large C faster that way.
template <typename Tile>
__device__ __forceinline__ void store(const Totals<Tile>& totals,
                                      const Product<typename Tile::Element>& product,
                                      const Piece& piece) {
  static_assert(Tile::THREADS % Tile::COLS == 0, "a thread's totals lie in one column");
  constexpr int ROWS_APART = Tile::THREADS / Tile::COLS;
  const int row = threadIdx.x / Tile::COLS;
  const int col = piece.left + threadIdx.x % Tile::COLS;
  const int rows_left =
      col < product.shape.n ? min(Tile::ROWS, product.shape.m - piece.top) - row : 0;
  const unsigned ldc = product.shape.ldc;
  const unsigned first = (piece.top + row) * ldc + col;
#pragma unroll
  for (int i = 0; i < TOTALS<Tile>; ++i) {
    if (i * ROWS_APART < rows_left) __stcs(&product.c[first + i * ROWS_APART * ldc], totals[i]);
  }
}

// Beyond this, shared memory has to be asked for at the launch.
template <typename Tile>
constexpr int DYNAMIC_BYTES = sizeof(typename Tile::Memory) > 48 * 1024
                                  ? sizeof(typename Tile::Memory)
                                  : 0;

template <typename Tile>
__device__ __forceinline__ typename Tile::Memory& memory_of_block() {
#ifdef __CUDACC__
  if constexpr (DYNAMIC_BYTES<Tile> != 0) {
    extern __shared__ __align__(16) unsigned char tile_memory[];
    return *reinterpret_cast<typename Tile::Memory*>(tile_memory);
  } else
#endif
  {
    __shared__ typename Tile::Memory memory;
    return memory;
  }
}

// Before capability 8.0 shared memory holds fewer blocks, and copies pass through registers.
// Keeping registers free for blocks that never come would only make the kernel spill.
#if __CUDA_ARCH__ >= 800
#define BLOCKS_OF(Tile) Tile::BLOCKS
#else
#define BLOCKS_OF(Tile) 1
#endif

template <typename Tile>
__global__ void __launch_bounds__(Tile::THREADS, BLOCKS_OF(Tile))
    multiply_shares(Product<typename Tile::Element> product, Schedule schedule,
                    Partial<Tile>* workspace, std::uint64_t launch_number, Request request) {
  if (request.flag != nullptr) {
    // This launch is `tensor`'s fallback, and overlaps its kernel. If it is not needed, all blocks
    // return at once but one, which waits so that whatever is queued next finds both finished.
    const bool wanted = request.is_made();
    if (wanted || blockIdx.x == gridDim.x - 1) wait_for_earlier_kernels();
    if (!wanted) return;
  }

  const int block = blockIdx.x;
  const auto [first_tile, last_tile, steps_skipped, steps_of_last_tile] = schedule.share_of(block);

  // Last tile first: a block stores its own partial sums before it waits for others', and waits
  // only for earlier blocks, so the wait is short and cannot deadlock. The order of the additions
  // never varies.
#pragma unroll 1
  for (int tile = last_tile; tile >= first_tile; --tile) {
    const int first_step = tile == first_tile ? steps_skipped : 0;
    const int end_step = tile == last_tile ? steps_of_last_tile : schedule.steps;
    const TileGrid::Place place = schedule.grid.place_of(tile);
    const Piece piece{place.down * Tile::ROWS, place.across * Tile::COLS, first_step * Tile::DEPTH,
                      min(end_step * Tile::DEPTH, product.shape.k)};

    Totals<Tile> totals;
    Tile::multiply(product, piece, memory_of_block<Tile>(), totals);

    if (end_step < schedule.steps) {
      store_partial<Tile>(totals, workspace[block], launch_number);
      continue;
    }
    if (first_step > 0) {
      const int starter = schedule.starter_of(tile);
      add_partials<Tile>(totals, workspace + starter, block - starter, launch_number);
    }
    store<Tile>(totals, product, piece);
  }
}

template <typename Tile>
void queue_shares(const Operands& operands, const Schedule& schedule, Request request) {
  const Launch how{schedule.blocks(), Tile::THREADS, DYNAMIC_BYTES<Tile>,
                   /*early=*/request.flag != nullptr};
  queue_kernel(multiply_shares<Tile>, how, operands.as<typename Tile::Element>(), schedule,
               static_cast<Partial<Tile>*>(operands.scratch), new_launch_number(), request);
}

template <typename Tile>
Option option(TileCycles cycles) {
  const int resident = resident_blocks(multiply_shares<Tile>, Tile::THREADS, DYNAMIC_BYTES<Tile>);
  return {{Tile::ROWS, Tile::COLS, Tile::DEPTH, Tile::THREADS, sizeof(typename Tile::Element),
           resident, cycles},
          sizeof(Partial<Tile>),
          queue_shares<Tile>};
}

}  // namespace ON_THIS_DEVICE
}  // namespace tuned
