// Tiles of 32 in blocks of 32 x 8, so that a thread has four rows.
#include "copies.h"

__global__ void multiply(const int* __restrict__ a, const int* __restrict__ b, int* __restrict__ c,
                         int n) {
  __shared__ int left[32][32], right[32][32];
  const int x = threadIdx.x, top = blockIdx.y * 32, col = blockIdx.x * 32 + x;
  int sums[4] = {0, 0, 0, 0};
  for (int at = 0; at < n; at += 32) {
#pragma unroll
    for (int w = 0; w < 4; w++) {
      const int y = threadIdx.y + 8 * w;
      left[y][x] = top + y < n && at + x < n ? a[(top + y) * n + at + x] : 0;
      right[y][x] = at + y < n && col < n ? b[(at + y) * n + col] : 0;
    }
    __syncthreads();
    for (int k = 0; k < 32; k++) {
      for (int w = 0; w < 4; w++) sums[w] += left[threadIdx.y + 8 * w][k] * right[k][x];
    }
    __syncthreads();
  }
  for (int w = 0; w < 4; w++) {
    if (top + threadIdx.y + 8 * w < n && col < n)
      c[(top + threadIdx.y + 8 * w) * n + col] = sums[w];
  }
}

void launch(const int* a, const int* b, int* c, int n) {
  multiply<<<dim3(tiles_of(n, 32), tiles_of(n, 32)), dim3(32, 8)>>>(a, b, c, n);
}
