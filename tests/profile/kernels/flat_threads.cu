// A block of one dimension whose neighbours run down a column, and a sum kept in a restricted C.
#include "src/kernel.h"

#ifndef SWAPPED
#define SWAPPED 0
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* __restrict__ a, const T* __restrict__ b, T* __restrict__ c,
                               int m, int n, int k, int lda, int ldb, int ldc) {
  const int down = SWAPPED ? threadIdx.x / BLOCK : threadIdx.x % BLOCK;
  const int across = SWAPPED ? threadIdx.x % BLOCK : threadIdx.x / BLOCK;
  const int row = blockIdx.y * BLOCK + down;
  const int col = blockIdx.x * BLOCK + across;
  if (row >= m || col >= n) return;
  T* out = c + row * ldc + col;
  *out = 0;
  for (int p = 0; p < k; p++) *out += a[row * lda + p] * b[p * ldb + col];
}

constexpr Tiling tiling_yours(int block) { return {block * block, 1, block, block, 1}; }
