// Command: make NVCC= && ./matmul16 1600 --kernels yours --explain --sms 132 --capability 9.0
// Right outcome: an explanation, as the kernel is right at multiples of 16.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T left[BLOCK][BLOCK];
  __shared__ T right[BLOCK][BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  T sum = 0;
  for (int base = 0; base < k; base += BLOCK) {
    left[y][x] = a[row * lda + base + x];
    right[y][x] = b[(base + y) * ldb + col];
    __syncthreads();
    for (int i = 0; i < BLOCK; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int block) {
  Tiling tiling{};
  tiling.threads_x = block;
  tiling.threads_y = block;
  tiling.rows = block;
  tiling.cols = block;
  tiling.depth = block;
  return tiling;
}
