// The next tiles are on their way while these are used.
#include <cuda_pipeline.h>

#include "src/kernel.h"

template <typename T>
__device__ void start(T* target, const T* source, bool inside) {
  if (inside) {
    __pipeline_memcpy_async(target, source, sizeof(T));
  } else {
    *target = 0;
  }
}

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T left[2][BLOCK][BLOCK], right[2][BLOCK][BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  const auto fetch = [&](int base, int stage) {
    start(&left[stage][y][x], a + row * lda + base + x, row < m && base + x < k);
    start(&right[stage][y][x], b + (base + y) * ldb + col, base + y < k && col < n);
    __pipeline_commit();
  };
  fetch(0, 0);
  T sum = 0;
  for (int base = 0, now = 0; base < k; base += BLOCK, now ^= 1) {
    fetch(base + BLOCK, now ^ 1);
    __pipeline_wait_prior(1);
    __syncthreads();
    for (int i = 0; i < BLOCK; ++i) sum += left[now][y][i] * right[now][i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int block) { return {block, block, block, block, block}; }
