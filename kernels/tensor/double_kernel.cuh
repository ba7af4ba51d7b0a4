// The kernel of a large double product. One block stays on each multiprocessor, and works through
// its shares of a schedule (tuned/schedule.h). Its producer warps keep a ring of stages full, while
// its consumer warps multiply, so the next tile's inputs arrive while this tile's sums are stored.
#pragma once

#include "kernels/tensor/double_choice.h"
#include "kernels/tensor/double_epilogue.cuh"
#include "kernels/tensor/double_input.cuh"
#include "kernels/tuned/tuned.h"

namespace tensor {

struct DoubleLaunch {
  DoubleInput a, b;
  bool threads_copy;  // one or both
  DoubleOutput c;
  tuned::Schedule schedule;
  int separate_parts;  // see double_choice.h
  void* workspace;
  std::uint64_t number;
  CUtensorMap a_map, b_map;  // last, so that the rest takes few lines of the constant cache
};

// A stretch of one tile's steps.
struct DoublePiece {
  int share, tile;
  int top, left;
  int first_step, end_step;
};

// In the order of tuned/share.cuh, so that a warp only ever waits for an earlier block.
template <typename Tile, typename Action>
__device__ __forceinline__ void for_each_piece(const tuned::Schedule& schedule, Action action) {
#pragma unroll 1
  for (int number = blockIdx.x; number < schedule.blocks(); number += gridDim.x) {
    const tuned::Schedule::Share share = schedule.share_of(number);
#pragma unroll 1
    for (int tile = share.last_tile; tile >= share.first_tile; --tile) {
      const TileGrid::Place place = schedule.grid.place_of(tile);
      action(DoublePiece{number, tile, place.down * Tile::ROWS, place.across * Tile::COLS,
                         tile == share.first_tile ? share.steps_skipped : 0,
                         tile == share.last_tile ? share.steps_of_last_tile : schedule.steps});
    }
  }
}

template <typename Tile>
__device__ __forceinline__ void produce(typename Tile::Memory& memory, const DoubleLaunch& launch) {
  const DoubleInput& a = launch.a;
  const DoubleInput& b = launch.b;
  const bool is_first = threadIdx.x == Tile::CONSUMER_THREADS;
  const bool threads_copy = launch.threads_copy;
  if (!is_first && !threads_copy) return;

  ptx::RingPosition<Tile::STAGES> at;
  for_each_piece<Tile>(launch.schedule, [&](const DoublePiece& piece) {
#pragma unroll 1
    for (int step = piece.first_step; step < piece.end_step; ++step, at.advance()) {
      const int k = step * Tile::DEPTH;
      typename Tile::Stage& stage = memory.stages[at.stage];
      ptx::Barrier& full = memory.full[at.stage];
      memory.empty[at.stage].wait(at.phase ^ 1);
      if (is_first) {
        full.arrive_expecting(a.has_map * sizeof stage.a + b.has_map * sizeof stage.b);
        if (a.has_map) copy_by_engine(stage.a, launch.a_map, piece.top, k, full);
        if (b.has_map) copy_by_engine(stage.b, launch.b_map, k, piece.left, full);
      }
      if (!a.has_map) a.copy_by_threads(stage.a, piece.top, k);
      if (!b.has_map) b.copy_by_threads(stage.b, k, piece.left);
      if (threads_copy) full.arrive_after_copies();
    }
  });
  finish_copies();
}

// The main loop, over that many stages. The head of each step's fragment is loaded during the step
// before, even across stages, so the tensor cores do not wait for shared memory.
template <typename Tile>
__device__ __forceinline__ void accumulate(typename Tile::Sums& sums, typename Tile::Memory& memory,
                                           ptx::RingPosition<Tile::STAGES>& at, int stages,
                                           const typename Tile::Reader& reader, bool releases) {
  constexpr int ALL = Tile::MMAS_DOWN, HEAD = Tile::HEAD;
  typename Tile::Fragment next;
  memory.full[at.stage].wait(at.phase);
  next.load_head(reader, memory.stages[at.stage], 0);

  // A stage is released only in the next turn of the loop, once all that was loaded from it has
  // been used. Any sooner, the copy engine can overtake loads that queue behind other warps'
  // stores.
  int stage = -1;
  const auto release_stage = [&] {
    if (releases && stage >= 0) memory.empty[stage].arrive();
  };
#pragma unroll 1
  do {
    release_stage();
    stage = at.stage;
    at.advance();
    --stages;
#pragma unroll
    for (int step = 0; step < Tile::STEPS; ++step) {
      typename Tile::Fragment fragment = next;
      fragment.load_rest(reader, memory.stages[stage], step);
      fragment.template multiply_into<0, ALL - HEAD>(sums);
      const bool moves_on = step + 1 == Tile::STEPS && stages > 0;
      if (moves_on) memory.full[at.stage].wait(at.phase);
      next.load_head(reader, memory.stages[moves_on ? at.stage : stage], (step + 1) % Tile::STEPS);
      fragment.template multiply_into<ALL - HEAD, ALL>(sums);
    }
  } while (stages > 0);
  release_stage();
}

template <typename Tile>
__device__ __forceinline__ void consume(typename Tile::Memory& memory, const DoubleLaunch& launch) {
  const typename Tile::Place me{};
  const typename Tile::Reader reader(me);
  // One lane can release a stage for its warp. compute-sanitizer follows that only for the copy
  // engine, so where threads copy, each lane does.
  const bool releases = me.lane == 0 || launch.threads_copy;
  const tuned::Schedule& schedule = launch.schedule;
  ptx::RingPosition<Tile::STAGES> at;
  for_each_piece<Tile>(schedule, [&](const DoublePiece& piece) {
    typename Tile::Sums sums = {};
    accumulate<Tile>(sums, memory, at, piece.end_step - piece.first_step, reader, releases);
    if constexpr (Tile::TEAMS > 1) add_teams<Tile>(sums, memory, me);
    if (me.team > 0) return;

    DoubleOutput target = launch.c;
    auto* const partials = static_cast<typename Tile::Partial*>(launch.workspace) + me.warp;
    if (launch.separate_parts > 0) {
      const int first =
          (piece.share - piece.tile * launch.separate_parts) * target.rows * target.cols;
      target.elements = static_cast<double*>(launch.workspace) + first;
      target.stride = target.cols;
    } else if (piece.end_step < schedule.steps) {
      store_partial<Tile>(sums, partials[piece.share * Tile::TEAM_WARPS], me.lane, launch.number);
      return;
    } else if (piece.first_step > 0) {
      const int starter = schedule.starter_of(piece.tile);
#pragma unroll 1
      for (int share = starter; share < piece.share; ++share) {
        add_partial<Tile>(sums, partials[share * Tile::TEAM_WARPS], me.lane, launch.number);
      }
    }
    const int top = piece.top + me.top, left = piece.left + me.left;
    if (takes_pairs(target)) return store_pairs<Tile>(sums, target, top, left, me);
    store_staged<Tile>(sums, memory, target, top, left, me);
  });
}

// The copy engine reads the tensor maps where the launch put them. The homework's key also compiles
// this kernel, empty, for cards too old for that attribute.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define GRID_CONSTANT
#else
#define GRID_CONSTANT __grid_constant__
#endif

template <typename Tile>
__global__ void __launch_bounds__(Tile::THREADS, 1)
    multiply_doubles([[maybe_unused]] const GRID_CONSTANT DoubleLaunch launch) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(1024) unsigned char shared_memory[];
  auto& memory = *reinterpret_cast<typename Tile::Memory*>(shared_memory);
  if (threadIdx.x == 0) {
    ptx::initialise_ring(memory.full, launch.threads_copy ? 1 + PRODUCER_THREADS : 1, memory.empty,
                         Tile::CONSUMER_THREADS / (launch.threads_copy ? 1 : 32));
  }
  if (threadIdx.x == Tile::CONSUMER_THREADS) {
    if (launch.a.has_map) ptx::prefetch_map(&launch.a_map);
    if (launch.b.has_map) ptx::prefetch_map(&launch.b_map);
  }
  __syncthreads();
  if (launch.separate_parts > 0) let_next_kernel_start();

  // The largest tiles' sums need more than an equal share of the registers.
  constexpr bool MOVES_REGISTERS = Tile::PAIRS > 16;
  static_assert(!MOVES_REGISTERS || Tile::THREADS == 384);
  if (ptx::warp_of_block() >= Tile::CONSUMER_THREADS / 32) {
    if constexpr (MOVES_REGISTERS) ptx::shrink_registers_to<56>();
    produce<Tile>(memory, launch);
  } else {
    if constexpr (MOVES_REGISTERS) ptx::grow_registers_to<224>();
    consume<Tile>(memory, launch);
  }
#endif
}

template <typename Tile>
void queue_doubles(const Operands& operands, const tuned::Schedule& schedule,
                   tuned::Request /*request*/) {
  static const int multiprocessors = multiprocessor_count();
  const auto [a, b, c, shape] = operands.as<double>();
  const int parts = separate_parts(schedule);
  DoubleLaunch launch{};
  launch.a = {a, shape.m, shape.k, shape.lda};
  launch.b = {b, shape.k, shape.n, shape.ldb};
  launch.a.has_map = make_map(launch.a, Tile::ROWS, launch.a_map);
  launch.b.has_map = make_map(launch.b, Tile::DEPTH, launch.b_map);
  launch.threads_copy = !launch.a.has_map || !launch.b.has_map;
  launch.c = {c, shape.m, shape.n, shape.ldc};
  launch.schedule = along_rows_if_short(schedule, shape);
  launch.separate_parts = parts;
  launch.workspace = operands.scratch;
  launch.number = new_launch_number();
  const int blocks = std::min(schedule.blocks(), multiprocessors);
  queue_kernel(multiply_doubles<Tile>, {blocks, Tile::THREADS, sizeof(typename Tile::Memory)},
               launch);
  if (parts == 0) return;

  int groups = 1;
  while (groups * PARTS_AT_A_TIME < parts && groups < 16) groups *= 2;
  const Launch adding{divide_up(shape.m * shape.n, ADDING_THREADS / groups), ADDING_THREADS, 0,
                      /*early=*/true};
  queue_kernel(add_parts, adding, static_cast<const double*>(operands.scratch), parts, groups,
               launch.c);
}

template <typename Tile>
tuned::Option ring_option(tuned::TileCycles cycles) {
  // This also asks for the kernel's shared memory.
  resident_blocks(multiply_doubles<Tile>, Tile::THREADS, sizeof(typename Tile::Memory));
  return {{Tile::ROWS, Tile::COLS, Tile::DEPTH, Tile::THREADS, sizeof(double),
           multiprocessor_count(), cycles},
          Tile::TEAM_WARPS * sizeof(typename Tile::Partial),
          queue_doubles<Tile>,
          ring_cycles};
}

}  // namespace tensor
