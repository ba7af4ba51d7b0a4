// A block of one dimension and flat tiles. A thread owns a strip of one column, or of a few.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 8
#endif
#ifndef COLS
#define COLS 1
#endif

constexpr int DEPTH = 8;

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  constexpr int THREADS = BLOCK * DEPTH;
  constexpr int HEIGHT = DEPTH * ROWS, WIDTH = BLOCK * COLS;
  __shared__ T flat_a[HEIGHT * DEPTH];
  __shared__ T flat_b[DEPTH * WIDTH];
  const int id = threadIdx.x;
  const int x = id % BLOCK, y = id / BLOCK;
  const int top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
  T strip[ROWS * COLS] = {};
  for (int start = 0; start < k; start += DEPTH) {
    for (int base = 0; base < HEIGHT * DEPTH; base += THREADS) {
      const int row = top + (base + id) / DEPTH, i = start + id % DEPTH;
      if (base + id < HEIGHT * DEPTH)
        flat_a[base + id] = row < m && i < k ? a[row * lda + i] : T(0);
    }
    for (int s = 0; s < COLS; ++s) {
      const int col = left + x + s * BLOCK;
      flat_b[y * WIDTH + x + s * BLOCK] =
          start + y < k && col < n ? b[(start + y) * ldb + col] : T(0);
    }
    __syncthreads();
    for (int i = 0; i < DEPTH; ++i) {
      for (int s = 0; s < COLS; ++s) {
        const T right = flat_b[i * WIDTH + x + s * BLOCK];
        for (int r = 0; r < ROWS; ++r)
          strip[r * COLS + s] += flat_a[(y * ROWS + r) * DEPTH + i] * right;
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < ROWS; ++r) {
    for (int s = 0; s < COLS; ++s) {
      const int row = top + y * ROWS + r, col = left + x + s * BLOCK;
      if (row < m && col < n) c[row * ldc + col] = strip[r * COLS + s];
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block * DEPTH, 1, DEPTH * ROWS, block * COLS, DEPTH};
}
