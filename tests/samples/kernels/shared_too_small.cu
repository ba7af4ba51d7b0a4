// Command: make NVCC= && ./matmul32 100 --kernels yours --device cpu
// Right outcome: names the access beyond a 16 x 16 shared array.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T left[16][16];
  __shared__ T right[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  T sum = 0;
  for (int base = 0; base < k; base += BLOCK) {
    left[y][x] = row < m && base + x < k ? a[row * lda + base + x] : T(0);
    right[y][x] = base + y < k && col < n ? b[(base + y) * ldb + col] : T(0);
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
