// Both tiles are stored along k, 64 deep, and a thread has two outputs of one row.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 1
#endif
#ifndef COLS
#define COLS 2
#endif
#ifndef PAD_B
#define PAD_B 0
#endif

constexpr int DEEP = 64;

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T rows_of_a[BLOCK * ROWS][DEEP];
  __shared__ T cols_of_b[BLOCK * COLS][DEEP + PAD_B];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row0 = blockIdx.y * BLOCK * ROWS, col0 = blockIdx.x * BLOCK * COLS;
  T dots[ROWS][COLS] = {};
  for (int k0 = 0; k0 < k; k0 += DEEP) {
    for (int part = 0; part < DEEP; part += BLOCK) {
      for (int r = 0; r < ROWS; r++) {
        const int i = ty + r * BLOCK, p = part + tx;
        rows_of_a[i][p] = (row0 + i < m && k0 + p < k) ? a[(row0 + i) * lda + k0 + p] : T(0);
      }
      for (int s = 0; s < COLS; s++) {
        const int j = tx + s * BLOCK, p = part + ty;
        cols_of_b[j][p] = (col0 + j < n && k0 + p < k) ? b[(k0 + p) * ldb + col0 + j] : T(0);
      }
    }
    __syncthreads();
    for (int p = 0; p < DEEP; p++) {
      for (int r = 0; r < ROWS; r++) {
        for (int s = 0; s < COLS; s++) {
          dots[r][s] += rows_of_a[ty + r * BLOCK][p] * cols_of_b[tx + s * BLOCK][p];
        }
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < ROWS; r++) {
    for (int s = 0; s < COLS; s++) {
      const int row = row0 + ty + r * BLOCK, col = col0 + tx + s * BLOCK;
      if (row < m && col < n) c[row * ldc + col] = dots[r][s];
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block * ROWS, block * COLS, DEEP};
}
