// Command: make NVCC= && ./matmul16 100 --kernels yours --device cpu
// Right outcome: says that C is read before it is written (0 x NaN).
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  if (row >= m || col >= n) return;
  T sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * lda + i] * b[i * ldb + col];
  const T alpha = 1, beta = 0;
  c[row * ldc + col] = alpha * sum + beta * c[row * ldc + col];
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
