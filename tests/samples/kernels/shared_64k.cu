// Command: make NVCC= && ./matmul16 100 --kernels yours --device cpu
// Right outcome: refused: 64 KB of static shared memory is over 48 KB.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  constexpr int DEPTH = 256;
  __shared__ T left[32][DEPTH];
  __shared__ T right[DEPTH][32];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 32 + y, col = blockIdx.x * 32 + x;
  T sum = 0;
  for (int base = 0; base < k; base += DEPTH) {
    for (int i = x; i < DEPTH; i += 32) left[y][i] = row < m && base + i < k ? a[row * lda + base + i] : T(0);
    for (int i = y; i < DEPTH; i += 32) right[i][x] = base + i < k && col < n ? b[(base + i) * ldb + col] : T(0);
    __syncthreads();
    for (int i = 0; i < DEPTH; ++i) sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int) {
  Tiling tiling{};
  tiling.threads_x = 32;
  tiling.threads_y = 32;
  tiling.rows = 32;
  tiling.cols = 32;
  tiling.depth = 256;
  return tiling;
}
