// Neighbouring outputs for each thread, with the test for the edge in the inner loop.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 1
#endif
#ifndef COLS
#define COLS 4
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = (blockIdx.y * BLOCK + threadIdx.y) * ROWS;
  const int col = (blockIdx.x * BLOCK + threadIdx.x) * COLS;
  T sums[ROWS][COLS] = {};
  for (int i = 0; i < k; ++i) {
    for (int r = 0; r < ROWS; ++r) {
      for (int s = 0; s < COLS; ++s) {
        if (row + r < m && col + s < n) sums[r][s] += a[(row + r) * lda + i] * b[i * ldb + col + s];
      }
    }
  }
  for (int r = 0; r < ROWS; ++r) {
    for (int s = 0; s < COLS; ++s) {
      if (row + r < m && col + s < n) c[(row + r) * ldc + col + s] = sums[r][s];
    }
  }
}

constexpr Tiling tiling_yours(int block) { return {block, block, block * ROWS, block * COLS, 1}; }
