// A tile of a double product on the FP64 tensor cores: its layout in shared memory, and a warp's
// arithmetic. These cores take double as it is, so nothing is split or packed.
#pragma once

#include <cstdint>

#include "kernels/tensor/ptx.cuh"

namespace tensor {

// A window of a matrix in shared memory, as the copy engine (TMA) leaves it: in panels 128 bytes
// wide, with each row's pairs shuffled by the row's number. This swizzle prevents bank conflicts.
constexpr int PANEL = 16;

__device__ __forceinline__ unsigned swizzled(unsigned row, unsigned pair) { return pair ^ row % 8; }

template <int ROWS, int COLS>
struct Window {
  double2 panels[COLS / PANEL][ROWS][PANEL / 2];

  // In bytes.
  __device__ __forceinline__ static int offset(int panel, int row, int pair) {
    return sizeof(double2) * ((panel * ROWS + row) * (PANEL / 2) + swizzled(row, pair));
  }

  __device__ __forceinline__ double2 at(int offset) const {
    return *reinterpret_cast<const double2*>(reinterpret_cast<const char*>(this) + offset);
  }
};

constexpr int PRODUCER_THREADS = 128;

// A team of DOWN x ACROSS warps covers the tile once. A small tile has several teams, which take
// different steps of each stage (sliced-K): one warp alone cannot keep its tensor core busy.
template <int DOWN, int ACROSS, int ROWS_OF_WARP, int COLS_OF_WARP, int TEAM_COUNT, int STAGE_DEPTH,
          int STAGE_COUNT>
struct DoubleTile {
  static constexpr int WARP_ROWS = ROWS_OF_WARP, WARP_COLS = COLS_OF_WARP, WARPS_ACROSS = ACROSS;
  static constexpr int ROWS = DOWN * WARP_ROWS, COLS = ACROSS * WARP_COLS, DEPTH = STAGE_DEPTH;
  static constexpr int TEAMS = TEAM_COUNT, TEAM_WARPS = DOWN * ACROSS, STAGES = STAGE_COUNT;
  static constexpr int CONSUMER_THREADS = 32 * TEAM_WARPS * TEAMS;
  static constexpr int THREADS = CONSUMER_THREADS + PRODUCER_THREADS;

  // One instruction adds 8 steps of k to 8 x 16 sums, of which each lane holds two pairs.
  static constexpr int MMAS_DOWN = WARP_ROWS / 8, MMAS_ACROSS = WARP_COLS / PANEL;
  static constexpr int STEPS = DEPTH / 8 / TEAMS;
  static constexpr int HEAD = 2;  // of MMAS_DOWN
  static constexpr int PAIRS = 2 * MMAS_DOWN * MMAS_ACROSS;
  using Sums = double[MMAS_DOWN][MMAS_ACROSS][4];

  struct Stage {
    Window<ROWS, DEPTH> a;
    Window<DEPTH, COLS> b;
  };

  struct alignas(1024) Memory {  // the swizzle repeats every 1024 bytes
    Stage stages[STAGES];
    double2 of_other_teams[(TEAMS - 1) * TEAM_WARPS * PAIRS * 32 + 1];
    double2 staging[TEAM_WARPS][8][WARP_COLS / 2 + 2];  // for the epilogue
    ptx::Barrier full[STAGES];
    ptx::Barrier empty[STAGES];
  };

  // One warp's slot in the split-K workspace.
  struct Partial {
    double2 pairs[PAIRS][32];
    alignas(128) volatile std::uint64_t ready;
  };

  // The instruction sees a warp as eight groups of four lanes.
  struct Place {
    int lane = threadIdx.x % 32, group = lane / 4, member = lane % 4;
    int warp = ptx::warp_of_block() % TEAM_WARPS;
    int team = TEAMS == 1 ? 0 : ptx::warp_of_block() / TEAM_WARPS;
    int top = warp / ACROSS * WARP_ROWS, left = warp % ACROSS * WARP_COLS;
  };

  // The instruction is given B's transpose and A's, with their rows and steps in an order that lets
  // each lane load pairs. A lane's sums are then in rows `member` and `member + 4` of each 8, and
  // in columns `2 * group` and the next of each 16.
  //
  // This finds a lane's pairs in a stage. All lie at fixed distances from four of them, whose
  // places are worked out once: every other instruction in the main loop delays the tensor cores.
  class Reader {
   public:
    __device__ __forceinline__ explicit Reader(const Place& me) {
      static_assert(STEPS % 2 == 0);
      const int row = me.group / 2 + me.group % 2 * 4;
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        const int k = 2 * me.member + i;
        a_[i] = Window<ROWS, DEPTH>::offset(me.team * STEPS / 2, me.top + row, 4 * i + me.member);
        b_[i] = Window<DEPTH, COLS>::offset(me.left / PANEL, me.team * STEPS * 8 + k, me.group);
        asm("" : "+r"(a_[i]), "+r"(b_[i]));  // or the compiler works them out again at each use
      }
    }

    __device__ __forceinline__ double2 a(const Stage& stage, int step, int down) const {
      return stage.a.at(a_[step % 2] + stage.a.offset(step / 2, 8 * down, 0));
    }

    __device__ __forceinline__ double2 b(const Stage& stage, int step, int across, int i) const {
      return stage.b.at(b_[i] + stage.b.offset(across, 8 * step, 0));
    }

   private:
    int a_[2], b_[2];
  };

  struct Fragment {
    double2 a[MMAS_DOWN];
    double2 b[MMAS_ACROSS][2];

    // What a step's first few instructions need. The largest sums leave registers for no more.
    __device__ __forceinline__ void load_head(const Reader& reader, const Stage& stage, int step) {
#pragma unroll
      for (int j = 0; j < 2 * MMAS_ACROSS; ++j)
        b[j / 2][j % 2] = reader.b(stage, step, j / 2, j % 2);
#pragma unroll
      for (int i = 0; i < HEAD; ++i) a[i] = reader.a(stage, step, i);
    }

    __device__ __forceinline__ void load_rest(const Reader& reader, const Stage& stage, int step) {
#pragma unroll
      for (int i = HEAD; i < MMAS_DOWN; ++i) a[i] = reader.a(stage, step, i);
    }

    template <int FIRST, int END>
    __device__ __forceinline__ void multiply_into(Sums& sums) const {
#pragma unroll
      for (int i = FIRST; i < END; ++i) {
#pragma unroll
        for (int j = 0; j < MMAS_ACROSS; ++j) ptx::multiply_doubles(sums[i][j], b[j], a[i]);
      }
    }
  };

  // Calls action(number, first, second) on a lane's sums, two at a time.
  template <typename Action>
  __device__ __forceinline__ static void for_each_pair(Sums& sums, Action action) {
#pragma unroll
    for (int i = 0; i < PAIRS; ++i) {
      double(&four)[4] = sums[i / 2 / MMAS_ACROSS][i / 2 % MMAS_ACROSS];
      action(i, four[i % 2 * 2], four[i % 2 * 2 + 1]);
    }
  }
};

}  // namespace tensor
