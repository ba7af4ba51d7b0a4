// Command: make NVCC= && ./matmul16 20 --kernels yours --device cpu
// Right outcome: exit 1: the shuffle reads lanes that have returned.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = blockIdx.y, col = blockIdx.x, lane = threadIdx.x;
  if (lane >= k) return;
  T sum = 0;
  for (int i = lane; i < k; i += 32) sum += a[row * lda + i] * b[i * ldb + col];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  if (lane == 0) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int) {
  Tiling tiling{};
  tiling.threads_x = 32;
  tiling.threads_y = 1;
  tiling.rows = 1;
  tiling.cols = 1;
  tiling.depth = 32;
  return tiling;
}
