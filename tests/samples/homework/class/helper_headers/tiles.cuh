#pragma once
#include "launch.h"

namespace mm {
template <typename T, int TILE, int EACH>
__global__ void __launch_bounds__(TILE * TILE / EACH / EACH)
blocked(const T* __restrict__ a, const T* __restrict__ b, T* __restrict__ c, const T* bias, int n) {
  __shared__ T left[TILE][8], right[8][TILE];
  T sums[EACH][EACH] = {};
  const int id = threadIdx.y * blockDim.x + threadIdx.x, top = blockIdx.y * TILE, side = blockIdx.x * TILE;
  for (int step = 0; step < divide_up(n, 8); ++step) {
    for (int i = id; i < TILE * 8; i += blockDim.x * blockDim.y) {
      const int r = top + i / 8, ka = step * 8 + i % 8, kb = step * 8 + i / TILE, s = side + i % TILE;
      left[i / 8][i % 8] = r < n && ka < n ? __ldg(a + r * n + ka) : 0;
      right[i / TILE][i % TILE] = kb < n && s < n ? b[kb * n + s] : 0;
    }
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int i = 0; i < EACH; ++i)
        for (int j = 0; j < EACH; ++j) sums[i][j] += left[threadIdx.y * EACH + i][k] * right[k][threadIdx.x * EACH + j];
    __syncthreads();
  }
  for (int i = 0; i < EACH; ++i)
    for (int j = 0; j < EACH; ++j) {
      const int r = top + threadIdx.y * EACH + i, s = side + threadIdx.x * EACH + j;
      if (r < n && s < n) c[r * n + s] = sums[i][j] + (bias ? *bias : 0);
    }
}
}  // namespace mm
