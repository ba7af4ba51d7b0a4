// Command: make NVCC= && ./matmul16 1601 --kernels yours --explain --sms 132 --capability 9.0
// Right outcome: the stock kernel's counts (2 rows, 1 bank pass; 2.926 lines a store).
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  if (row >= m || col >= n) return;
  T sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}

constexpr Tiling tiling_yours(int block) {
  Tiling tiling{};
  tiling.threads_x = block;
  tiling.threads_y = block;
  tiling.rows = block;
  tiling.cols = block;
  tiling.depth = 1;
  return tiling;
}
