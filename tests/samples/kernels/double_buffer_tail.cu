// Command: make NVCC= && ./matmul16 112 --kernels yours --device cpu
// Right outcome: says that the last tile of k is wrong.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T left[2][BLOCK][BLOCK];
  __shared__ T right[2][BLOCK][BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  const int tiles = (k + BLOCK - 1) / BLOCK;
  T sum = 0;
  for (int t = 0; t < tiles; ++t) {
    const int base = t * BLOCK;
    left[t & 1][y][x] = row < m && base + x < k ? a[row * lda + base + x] : T(0);
    right[t & 1][y][x] = base + y < k && col < n ? b[(base + y) * ldb + col] : T(0);
    if (t > 0)
      for (int i = 0; i < BLOCK; ++i) sum += left[(t - 1) & 1][y][i] * right[(t - 1) & 1][i][x];
    __syncthreads();
  }
  for (int i = 0; i < BLOCK; ++i) sum += left[1][y][i] * right[1][i][x];  // right for an even count only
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
