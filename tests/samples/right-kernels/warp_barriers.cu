// Each warp adds up its parts in shared memory, with __syncwarp().
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T parts[2][32];
  const int row = blockIdx.y, col = blockIdx.x * 2 + threadIdx.y, lane = threadIdx.x;
  if (col >= n) return;
  T* const part = parts[threadIdx.y];
  part[lane] = 0;
  for (int i = lane; i < k; i += 32) part[lane] += a[row * lda + i] * b[i * ldb + col];
  for (int step = 16; step > 0; step /= 2) {
    __syncwarp();
    if (lane < step) part[lane] += part[lane + step];
  }
  if (lane == 0) c[row * ldc + col] = part[0];
}

constexpr Tiling tiling_yours(int /*block*/) { return {32, 2, 1, 2, 32}; }
