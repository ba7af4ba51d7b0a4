// A warp shares each dot product, and adds up its lanes' parts with shuffles.
#include "src/kernel.h"

#ifndef EACH
#define EACH 1
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = (blockIdx.y * BLOCK + threadIdx.y) * EACH;
  const int col = blockIdx.x * EACH;
  if (row >= m) return;
  T sums[EACH][EACH] = {};
  for (int i = threadIdx.x; i < k; i += 32) {
    for (int r = 0; r < EACH; ++r) {
      for (int s = 0; s < EACH; ++s) {
        sums[r][s] += a[min(row + r, m - 1) * lda + i] * b[i * ldb + min(col + s, n - 1)];
      }
    }
  }
  for (int r = 0; r < EACH; ++r) {
    for (int s = 0; s < EACH; ++s) {
      T sum = sums[r][s];
      for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(0xffffffff, sum, by);
      if (threadIdx.x == 0 && row + r < m && col + s < n) c[(row + r) * ldc + col + s] = sum;
    }
  }
}

constexpr Tiling tiling_yours(int block) { return {32, block, block * EACH, EACH, 32}; }
