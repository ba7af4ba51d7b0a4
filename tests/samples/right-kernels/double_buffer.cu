// Two buffers, so one barrier for each step.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T left[2][BLOCK][BLOCK], right[2][BLOCK][BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  T sum = 0;
  for (int base = 0, now = 0; base < k; base += BLOCK, now ^= 1) {
    left[now][y][x] = row < m && base + x < k ? a[row * lda + base + x] : T(0);
    right[now][y][x] = base + y < k && col < n ? b[(base + y) * ldb + col] : T(0);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) sum += left[now][y][i] * right[now][i][x];
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int block) { return {block, block, block, block, block}; }
