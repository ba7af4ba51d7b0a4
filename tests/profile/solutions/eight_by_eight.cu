// Tiles of 128, with 8 x 8 outputs for each thread, read straight from shared memory.
#include "copies.h"

__global__ void __launch_bounds__(256) multiply(const int* a, const int* b, int* c, int n) {
  __shared__ int left[16][128 + 4], right[16][128];
  const int id = threadIdx.x, x = id % 16, y = id / 16, top = blockIdx.y * 128,
            start = blockIdx.x * 128;
  int sums[8][8] = {};
  for (int at = 0; at < n; at += 16) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
      const int row = y + 16 * i, step = id / 128 + 2 * i, col = id % 128;
      left[x][row] = top + row < n && at + x < n ? a[(top + row) * n + at + x] : 0;
      right[step][col] = at + step < n && start + col < n ? b[(at + step) * n + start + col] : 0;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++) {
      for (int i = 0; i < 8; i++) {
        for (int j = 0; j < 8; j++) sums[i][j] += left[k][8 * y + i] * right[k][x + 16 * j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++) {
    for (int j = 0; j < 8; j++) {
      const int row = top + 8 * y + i, col = start + x + 16 * j;
      if (row < n && col < n) c[row * n + col] = sums[i][j];
    }
  }
}

void launch(const int* a, const int* b, int* c, int n) {
  multiply<<<dim3(tiles_of(n, 128), tiles_of(n, 128)), 256>>>(a, b, c, n);
}
