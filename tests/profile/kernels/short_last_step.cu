// Square tiles whose last step is cut short, not filled with zeros.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T as[BLOCK * BLOCK];
  __shared__ T bs[BLOCK * BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  T sum = 0;
  for (int start = 0; start < k; start += BLOCK) {
    if (row < m && start + x < k) as[y * BLOCK + x] = a[row * lda + start + x];
    if (col < n && start + y < k) bs[y * BLOCK + x] = b[(start + y) * ldb + col];
    __syncthreads();
    const int steps = min(BLOCK, k - start);
    if (row < m && col < n) {
      for (int i = 0; i < steps; ++i) sum += as[y * BLOCK + i] * bs[i * BLOCK + x];
    }
    __syncthreads();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int block) { return {block, block, block, block, block}; }
