// A tile whose threads each keep many sums in registers, and its loop along k.
//
// A team of threads covers the tile once. A small tile has too few threads to keep a multiprocessor
// busy, so several teams then take different steps of each stage, and add up their sums at the end
// (the method known as sliced-K).
#pragma once

#include "kernels/tuned/loader.cuh"

namespace tuned {
inline namespace ON_THIS_DEVICE {

// Four neighbours in shared memory, moved by one vector load or store.
template <typename T>
struct alignas(16) Quad {
  T at[4];
};

// A thread owns OWNED_ROWS x OWNED_COLS sums: as many as leave registers for MOST_BLOCKS blocks on
// a multiprocessor, so that some compute while one waits at its barrier. A burst of copies would
// hold up other warps' fragments, so a stage's copies are spread over COPYING_STEPS steps.
template <typename T, int TILE_ROWS, int TILE_COLS, int TILE_DEPTH, int OWNED_ROWS, int OWNED_COLS,
          int TEAMS, int MOST_BLOCKS, int COPYING_STEPS>
class RegisterTile {
 public:
  using Element = T;
  static constexpr int ROWS = TILE_ROWS, COLS = TILE_COLS, DEPTH = TILE_DEPTH;
  static constexpr int THREADS_X = COLS / OWNED_COLS, THREADS_Y = ROWS / OWNED_ROWS;
  static constexpr int THREADS = THREADS_X * THREADS_Y * TEAMS;
  static constexpr int BLOCKS = MOST_BLOCKS;

  using Inputs = Stage<T, ROWS, COLS, DEPTH>;
  static constexpr int BAND = 4 * THREADS_Y;  // rows that hold one group of every thread's
  union Memory {
    Inputs stages[2];
    // An odd pitch rules out vector stores, which would tie the sums to registers in the same
    // banks as the fragments' and slow the main loop by a seventh.
    T band[TEAMS][4][THREADS_Y][COLS + 1];
  };

  __device__ __forceinline__ static void multiply(const Product<T>& product, const Piece& piece,
                                                  Memory& memory,
                                                  T (&totals)[ROWS * COLS / THREADS]) {
    Sums sums = {};
    accumulate({product, piece}, memory.stages, sums);
    gather(sums, memory, totals);
  }

 private:
  using Sums = T[OWNED_ROWS][OWNED_COLS];
  using Copier = Loader<T, ROWS, COLS, DEPTH, THREADS / 32>;
  static constexpr int STEPS = DEPTH / TEAMS;  // of a stage, for each team

  // A thread owns groups of four rows and of four columns. A warp is 4 x 8 threads, numbered so
  // that neighbouring lanes read the same quads, which shared memory serves at twice the rate.
  struct Place {
    int lane = threadIdx.x % 32;
    int team = TEAMS == 1 ? 0 : threadIdx.x / (THREADS / TEAMS);
    int warp = threadIdx.x / 32 - team * (THREADS / TEAMS / 32);
    int x = warp % (THREADS_X / 8) * 8 + lane / 2 % 8;
    int y = warp / (THREADS_X / 8) * 4 + lane / 16 * 2 + lane % 2;
  };

  // What one thread needs for one step along k, held in registers.
  struct Fragment {
    Quad<T> a[OWNED_ROWS / 4];
    Quad<T> b[OWNED_COLS / 4];

    __device__ __forceinline__ void read(const Inputs& stage, int step, const Place& me) {
      step += me.team * STEPS;
#pragma unroll
      for (int i = 0; i < OWNED_ROWS / 4; ++i) {
        a[i] = reinterpret_cast<const Quad<T>*>(stage.a[step])[i * THREADS_Y + me.y];
      }
#pragma unroll
      for (int j = 0; j < OWNED_COLS / 4; ++j) {
        b[j] = reinterpret_cast<const Quad<T>*>(stage.b[step])[j * THREADS_X + me.x];
      }
    }

    // Back and forth, so that each multiply-add shares an operand with the one before, and the
    // register file is asked for two numbers instead of three.
    __device__ __forceinline__ void multiply_into(Sums& sums) const {
#pragma unroll
      for (int i = 0; i < OWNED_ROWS; ++i) {
#pragma unroll
        for (int turn = 0; turn < OWNED_COLS; ++turn) {
          const int j = i % 2 == 1 ? turn : OWNED_COLS - 1 - turn;
          sums[i][j] += a[i / 4].at[i % 4] * b[j / 4].at[j % 4];
        }
      }
    }
  };

  // Everything is fetched one turn ahead: the next stage from global memory while this one is
  // used, and the next fragment from shared memory.
  __device__ __forceinline__ static void accumulate(Copier loader, Inputs (&stages)[2],
                                                    Sums& sums) {
    static_assert(COPYING_STEPS < STEPS && STEPS % 2 == 0);
    Place me{};
    me.x = keep_in_register(me.x);
    me.y = keep_in_register(me.y);
    Inputs* current = &stages[0];
    Inputs* next = &stages[1];

    __syncthreads();  // The block has finished with what shared memory held before.
    loader.start_first(*current);
    finish_copies();
    __syncthreads();

    Fragment fragments[2];
    fragments[0].read(*current, 0, me);
    bool more;
#pragma unroll 1
    do {
#pragma unroll
      for (int step = 0; step < STEPS; ++step) {
        if (step == STEPS - 1) {
          // One barrier does for both: the next stage is full, and this one has been read.
          finish_copies();
          __syncthreads();
          Inputs* const used = current;
          current = next;
          next = used;
        }
        fragments[(step + 1) % 2].read(*current, (step + 1) % STEPS, me);
#pragma unroll
        for (int part = 0; part < Copier::PARTS; ++part) {
          if (part * COPYING_STEPS / Copier::PARTS == step) loader.start(part, *next);
        }
        fragments[step % 2].multiply_into(sums);
      }
      more = loader.has_more();
      loader.advance(DEPTH);
    } while (more);
  }

  // The epilogue: passes the sums through shared memory, a band of rows at a time, and adds up
  // the teams'.
  __device__ __forceinline__ static void gather(const Sums& sums, Memory& memory,
                                                T (&totals)[ROWS * COLS / THREADS]) {
    constexpr int IN_A_BAND = BAND * COLS / THREADS;
    const Place me{};
    const int col = threadIdx.x % COLS;
#pragma unroll
    for (int band = 0; band < OWNED_ROWS / 4; ++band) {
      __syncthreads();  // Nobody still reads the stages, or the band before.
#pragma unroll
      for (int i = 0; i < 4; ++i) {
#pragma unroll
        for (int j = 0; j < OWNED_COLS; ++j) {
          memory.band[me.team][i][me.y][(j / 4 * THREADS_X + me.x) * 4 + j % 4] =
              sums[band * 4 + i][j];
        }
      }
      __syncthreads();
#pragma unroll
      for (int i = 0; i < IN_A_BAND; ++i) {
        const int row = i * (THREADS / COLS) + threadIdx.x % THREADS / COLS;
        T& total = totals[band * IN_A_BAND + i];
        total = memory.band[0][row % 4][row / 4][col];
#pragma unroll
        for (int team = 1; team < TEAMS; ++team) total += memory.band[team][row % 4][row / 4][col];
      }
    }
  }
};

}  // namespace ON_THIS_DEVICE
}  // namespace tuned
