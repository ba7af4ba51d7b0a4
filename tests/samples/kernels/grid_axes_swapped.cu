// Command: make check-kernel
// Right outcome: caught on a non-square shape, with a hint of x_along_rows.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T left[BLOCK][BLOCK];
  __shared__ T right[BLOCK][BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.x * BLOCK + y, col = blockIdx.y * BLOCK + x;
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
