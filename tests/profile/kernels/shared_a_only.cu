// A goes through shared memory, and B does not.
#include "src/kernel.h"

#ifndef EACH
#define EACH 1
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T rows[BLOCK * EACH][BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK * EACH + y;
  const int col = blockIdx.x * BLOCK * EACH + x;
  T sums[EACH][EACH] = {};
  for (int start = 0; start < k; start += BLOCK) {
    for (int r = 0; r < EACH; ++r) {
      const bool inside = row + r * BLOCK < m && start + x < k;
      rows[y + r * BLOCK][x] = inside ? a[(row + r * BLOCK) * lda + start + x] : T(0);
    }
    __syncthreads();
    for (int i = 0; i < BLOCK; ++i) {
      for (int s = 0; s < EACH; ++s) {
        const T right = b[min(start + i, k - 1) * ldb + min(col + s * BLOCK, n - 1)];
        for (int r = 0; r < EACH; ++r) sums[r][s] += rows[y + r * BLOCK][i] * right;
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < EACH; ++r) {
    for (int s = 0; s < EACH; ++s) {
      if (row + r * BLOCK < m && col + s * BLOCK < n) {
        c[(row + r * BLOCK) * ldc + col + s * BLOCK] = sums[r][s];
      }
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block * EACH, block * EACH, block};
}
