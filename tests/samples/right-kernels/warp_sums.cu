// A warp for each element. Whole warps leave early, and every lane stores the same total.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = blockIdx.y, col = blockIdx.x * 4 + threadIdx.y;
  if (!__any_sync(0xffffffff, col < n)) return;
  T sum = 0;
  for (int i = threadIdx.x; i < k; i += warpSize)
    sum += __ldg(&a[row * lda + i]) * b[i * ldb + col];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(0xffffffff, sum, step);
  c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int /*block*/) { return {32, 4, 1, 4, 32}; }
