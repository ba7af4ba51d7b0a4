// A matrix times a vector, and a vector times a matrix; or a few vectors at once.
//
// Each element of the matrix is used only once for each vector, so shared memory has nothing to
// save, and the time is that of reading the matrix. All that matters is that a warp reads
// neighbouring elements, and that each thread has many loads on their way.
#pragma once

#include "kernels/common/async_copy.cuh"
#include "kernels/tuned/piece.h"

namespace tuned {
inline namespace ON_THIS_DEVICE {

template <typename T>
__device__ __forceinline__ T sum_over_warp(T value) {
#pragma unroll
  for (int apart = 16; apart > 0; apart /= 2) value += __shfl_xor_sync(~0U, value, apart);
  return value;
}

// B has few columns. A warp owns a few rows of A, and its lanes lie along k.
template <typename T, int VECTORS>
struct MatrixByVectors {
  using Element = T;
  static constexpr int THREADS = 256, OWNED_ROWS = 4, LOADS = 4;
  static constexpr int BLOCKS = sizeof(T) == 8 ? 2 : VECTORS == 1 ? 4 : 3;
  static constexpr int ROWS = THREADS / 32 * OWNED_ROWS, COLS = VECTORS, DEPTH = 32 * LOADS;
  using Memory = T[ROWS * COLS];

  __device__ __forceinline__ static void multiply(const Product<T>& product, const Piece& piece,
                                                  Memory& memory,
                                                  T (&totals)[divide_up(ROWS * COLS, THREADS)]) {
    const auto [m, n, k, lda, ldb, ldc] = product.shape;
    const int lane = threadIdx.x % 32;
    const int first_row = threadIdx.x / 32 * OWNED_ROWS;

    // Rows and columns past the edge repeat the last one; their sums are never stored.
    T sums[OWNED_ROWS][VECTORS] = {};
#pragma unroll 1
    for (int k0 = piece.first_k + lane; k0 < piece.end_k; k0 += DEPTH) {
      T a[LOADS][OWNED_ROWS];
#pragma unroll
      for (int load = 0; load < LOADS; ++load) {
#pragma unroll
        for (int i = 0; i < OWNED_ROWS; ++i) {
          const T* row = product.a + min(piece.top + first_row + i, m - 1) * lda + k0;
          a[load][i] = k0 + load * 32 < k ? __ldg(row + load * 32) : 0;
        }
      }
#pragma unroll
      for (int load = 0; load < LOADS; ++load) {
#pragma unroll
        for (int j = 0; j < VECTORS; ++j) {
          const int at = k0 + load * 32;
          const T b = at < k ? __ldg(&product.b[at * ldb + min(piece.left + j, n - 1)]) : 0;
#pragma unroll
          for (int i = 0; i < OWNED_ROWS; ++i) sums[i][j] += a[load][i] * b;
        }
      }
    }

    __syncthreads();  // The totals of the tile before have been read.
#pragma unroll
    for (int i = 0; i < OWNED_ROWS * VECTORS; ++i) {
      const T sum = sum_over_warp(sums[i / VECTORS][i % VECTORS]);
      if (lane == 0) memory[first_row * COLS + i] = sum;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < divide_up(ROWS * COLS, THREADS); ++i) {
      totals[i] = memory[(i * THREADS + threadIdx.x) % (ROWS * COLS)];
    }
  }
};

// B is one long column. A whole block lies along k, and owns a row or two of A. Its blocks are many
// and short, so the card stays full to the end, and main memory is read in long runs.
template <typename T, int OWNED_ROWS, int WARPS, int RESIDENT>
struct MatrixByLongVector {
  using Element = T;
  static constexpr int THREADS = 32 * WARPS, BLOCKS = RESIDENT, LOADS = 8;
  static constexpr int ROWS = OWNED_ROWS, COLS = 1, DEPTH = THREADS * LOADS;
  using Memory = T[ROWS][WARPS];

  __device__ __forceinline__ static void multiply(const Product<T>& product, const Piece& piece,
                                                  Memory& memory, T (&totals)[1]) {
    const auto [m, n, k, lda, ldb, ldc] = product.shape;
    const int thread = threadIdx.x;

    T sums[ROWS] = {};
#pragma unroll 1
    for (int k0 = piece.first_k + thread; k0 < piece.end_k; k0 += DEPTH) {
      T a[LOADS][ROWS];
      T b[LOADS];
#pragma unroll
      for (int load = 0; load < LOADS; ++load) {
        const int at = k0 + load * THREADS;
#pragma unroll
        for (int i = 0; i < ROWS; ++i) {
          const T* row = product.a + (min(piece.top + i, m - 1) * lda + k0);
          a[load][i] = at < k ? load_with_prefetch(row + load * THREADS) : 0;
        }
        b[load] = at < k ? __ldg(&product.b[at * ldb + piece.left]) : 0;
      }
#pragma unroll
      for (int i = 0; i < LOADS * ROWS; ++i) sums[i % ROWS] += a[i / ROWS][i % ROWS] * b[i / ROWS];
    }

    __syncthreads();  // The totals of the tile before have been read.
#pragma unroll
    for (int i = 0; i < ROWS; ++i) {
      const T sum = sum_over_warp(sums[i]);
      if (thread % 32 == 0) memory[i][thread / 32] = sum;
    }
    __syncthreads();
    totals[0] = 0;
#pragma unroll
    for (const T of_warp : memory[thread % ROWS]) totals[0] += of_warp;
  }
};

// A has few rows. Lanes lie along B's rows, and each warp takes its own few of those.
template <typename T, int VECTORS, int WIDTH, int IN_FLIGHT = 16, int WARPS = 8>
struct VectorsByMatrix {
  using Element = T;
  static constexpr int THREADS = 32 * WARPS;
  static constexpr int BLOCKS = sizeof(T) == 8 || WARPS == 16 ? 2 : VECTORS == 8 ? 3 : 4;
  static constexpr int OWNED_COLS = WIDTH / 32, LOADS = IN_FLIGHT / OWNED_COLS;
  static constexpr int ROWS = VECTORS, COLS = WIDTH, DEPTH = WARPS * LOADS;
  static_assert(VECTORS * LOADS <= 32);
  using Memory = T[WARPS][ROWS * COLS];

  __device__ __forceinline__ static void multiply(const Product<T>& product, const Piece& piece,
                                                  Memory& memory,
                                                  T (&totals)[divide_up(ROWS * COLS, THREADS)]) {
    const auto [m, n, k, lda, ldb, ldc] = product.shape;
    const int lane = threadIdx.x % 32;
    const int warp = threadIdx.x / 32;
    const int col = piece.left + lane;
    const int row = min(piece.top + lane / LOADS % VECTORS, m - 1);

    T sums[VECTORS][OWNED_COLS] = {};
#pragma unroll 1
    for (int k0 = piece.first_k + warp * LOADS; k0 < piece.end_k; k0 += DEPTH) {
      T b[LOADS][OWNED_COLS];
#pragma unroll
      for (int load = 0; load < LOADS; ++load) {
#pragma unroll
        for (int j = 0; j < OWNED_COLS; ++j) {
          const bool inside = k0 + load < k && col + j * 32 < n;
          b[load][j] = inside ? __ldg(product.b + ((k0 + load) * ldb + col) + j * 32) : 0;
        }
      }
      // Every lane needs the same few elements of A. Each fetches one, and they pass them round.
      const int at = k0 + lane % LOADS;
      const T mine = at < k ? __ldg(&product.a[row * lda + at]) : 0;
#pragma unroll
      for (int i = 0; i < VECTORS; ++i) {
#pragma unroll
        for (int load = 0; load < LOADS; ++load) {
          const T a = __shfl_sync(~0U, mine, i * LOADS + load);
#pragma unroll
          for (int j = 0; j < OWNED_COLS; ++j) sums[i][j] += a * b[load][j];
        }
      }
    }

    __syncthreads();  // The totals of the tile before have been read.
#pragma unroll
    for (int i = 0; i < VECTORS * OWNED_COLS; ++i) {
      memory[warp][i * 32 + lane] = sums[i / OWNED_COLS][i % OWNED_COLS];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < divide_up(ROWS * COLS, THREADS); ++i) {
      totals[i] = 0;
#pragma unroll
      for (const auto& of_warp : memory) {
        totals[i] += of_warp[(i * THREADS + threadIdx.x) % (ROWS * COLS)];
      }
    }
  }
};

}  // namespace ON_THIS_DEVICE
}  // namespace tuned
