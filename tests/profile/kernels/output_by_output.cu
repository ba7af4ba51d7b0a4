// Flat blocks of 32 threads across. A thread finishes a step of one output before the next.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 4
#endif
#ifndef COLS
#define COLS 1
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  constexpr int HEIGHT = BLOCK * ROWS, WIDTH = 32 * COLS;
  __shared__ T left[HEIGHT][32];
  __shared__ T right[32][WIDTH];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.y * HEIGHT, col = blockIdx.x * WIDTH + x;
  T sums[ROWS][COLS] = {};
  for (int start = 0; start < k; start += 32) {
    for (int r = y; r < HEIGHT; r += BLOCK) {
      left[r][x] = top + r < m && start + x < k ? a[(top + r) * lda + start + x] : T(0);
    }
    for (int r = y; r < 32; r += BLOCK) {
      for (int s = 0; s < WIDTH; s += 32) {
        right[r][x + s] = start + r < k && col + s < n ? b[(start + r) * ldb + col + s] : T(0);
      }
    }
    __syncthreads();
    for (int r = 0; r < ROWS; ++r) {
      for (int s = 0; s < COLS; ++s) {
        for (int i = 0; i < 32; ++i) sums[r][s] += left[y + r * BLOCK][i] * right[i][x + 32 * s];
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < ROWS; ++r) {
    for (int s = 0; s < COLS; ++s) {
      const int row = top + y + r * BLOCK;
      if (row < m && col + 32 * s < n) c[row * ldc + col + 32 * s] = sums[r][s];
    }
  }
}

constexpr Tiling tiling_yours(int block) { return {32, block, block * ROWS, 32 * COLS, 32}; }
