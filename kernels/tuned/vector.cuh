// A matrix times a vector, and a vector times a matrix; or a few vectors at once.
//
// Each element of the matrix is used only once for each vector, so shared memory has nothing to
// save, and the time is that of reading the matrix. All that matters is that a warp reads
// neighbouring elements, and that each thread has many loads on their way.
#pragma once

#include "kernels/common/launching.cuh"
#include "kernels/tuned/piece.h"

namespace tuned {
inline namespace ON_THIS_DEVICE {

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
      T sum = sums[i / VECTORS][i % VECTORS];
#pragma unroll
      for (int apart = 16; apart > 0; apart /= 2) sum += __shfl_xor_sync(~0U, sum, apart);
      if (lane == 0) memory[first_row * COLS + i] = sum;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < divide_up(ROWS * COLS, THREADS); ++i) {
      totals[i] = memory[(i * THREADS + threadIdx.x) % (ROWS * COLS)];
    }
  }
};

// A has few rows. Lanes lie along B's rows, and each warp takes its own few of those.
template <typename T, int VECTORS, int WIDTH>
struct VectorsByMatrix {
  using Element = T;
  static constexpr int THREADS = 256, WARPS = THREADS / 32,
                       BLOCKS = sizeof(T) == 8 ? 2
                                : VECTORS == 8 ? 3
                                               : 4;
  static constexpr int OWNED_COLS = WIDTH / 32, LOADS = 16 / OWNED_COLS;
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
