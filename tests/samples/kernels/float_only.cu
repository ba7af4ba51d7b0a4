// Command: make
// Right outcome: builds and runs for float, and says why the other types are left out.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = blockIdx.y * BLOCK + threadIdx.y, col = blockIdx.x * BLOCK + threadIdx.x;
  if (row >= m || col >= n) return;
  const float* from_a = a + row * lda;
  float sum = 0.0f;
  for (int i = 0; i < k; ++i) sum = fmaf(from_a[i], b[i * ldb + col], sum);
  c[row * ldc + col] = sum;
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
