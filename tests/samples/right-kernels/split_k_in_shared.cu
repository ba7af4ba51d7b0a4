// Four warps share k, and add their parts atomically in shared memory.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T total[32];
  const int row = blockIdx.y, col = blockIdx.x * 32 + threadIdx.x;
  if (threadIdx.y == 0) total[threadIdx.x] = 0;
  __syncthreads();
  T sum = 0;
  for (int i = threadIdx.y; i < k && col < n; i += 4) sum += a[row * lda + i] * b[i * ldb + col];
  atomicAdd(&total[threadIdx.x], sum);
  __syncthreads();
  if (threadIdx.y == 0 && col < n) c[row * ldc + col] = total[threadIdx.x];
}

constexpr Tiling tiling_yours(int /*block*/) { return {32, 4, 1, 32, 4}; }
