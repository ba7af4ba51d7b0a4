// Command: make NVCC= && ./matmul16 100 --kernels yours --device cpu
// Right outcome: exit 1, naming the race on the shared total (needs atomicAdd).
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = blockIdx.y, col = blockIdx.x * 32 + threadIdx.x;
  __shared__ T total[32];
  if (threadIdx.y == 0) total[threadIdx.x] = 0;
  __syncthreads();
  T sum = 0;
  if (col < n)
    for (int i = threadIdx.y; i < k; i += 4) sum += a[row * lda + i] * b[i * ldb + col];
  total[threadIdx.x] += sum;  // four warps add to one word without atomicAdd
  __syncthreads();
  if (threadIdx.y == 0 && col < n) c[row * ldc + col] = total[threadIdx.x];
}

constexpr Tiling tiling_yours(int) {
  Tiling tiling{};
  tiling.threads_x = 32;
  tiling.threads_y = 4;
  tiling.rows = 1;
  tiling.cols = 32;
  tiling.depth = 4;
  return tiling;
}
