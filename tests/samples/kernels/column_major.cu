// Command: make NVCC= && ./matmul16 64x128x32 --kernels yours --device cpu
// Right outcome: exit 1, 'writes outside C'.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  if (row >= m || col >= n) return;
  T sum = 0;
  for (int i = 0; i < k; ++i) sum += a[i * lda + row] * b[col * ldb + i];
  c[col * ldc + row] = sum;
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
