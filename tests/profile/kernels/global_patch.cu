// Several outputs for each thread, a block apart, with no shared memory.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 2
#endif
#ifndef COLS
#define COLS 2
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = blockIdx.y * BLOCK * ROWS + threadIdx.y;
  const int col = blockIdx.x * BLOCK * COLS + threadIdx.x;
  T sums[ROWS][COLS] = {};
  for (int i = 0; i < k; ++i) {
    T left[ROWS], right[COLS];
    for (int r = 0; r < ROWS; ++r) left[r] = a[min(row + r * BLOCK, m - 1) * lda + i];
    for (int s = 0; s < COLS; ++s) right[s] = b[i * ldb + min(col + s * BLOCK, n - 1)];
    for (int r = 0; r < ROWS; ++r) {
      for (int s = 0; s < COLS; ++s) sums[r][s] += left[r] * right[s];
    }
  }
  for (int r = 0; r < ROWS; ++r) {
    for (int s = 0; s < COLS; ++s) {
      if (row + r * BLOCK < m && col + s * BLOCK < n) {
        c[(row + r * BLOCK) * ldc + col + s * BLOCK] = sums[r][s];
      }
    }
  }
}

constexpr Tiling tiling_yours(int block) { return {block, block, block * ROWS, block * COLS, 1}; }
