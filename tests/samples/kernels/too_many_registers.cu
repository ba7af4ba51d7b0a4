// Command: make && ./matmul32 100 --kernels yours --device cpu; ./matmul32 1600 --kernels yours --explain --sms 132 --capability 9.0
// Right outcome: says 114 registers x 1024 threads cannot launch.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = (blockIdx.y * BLOCK + threadIdx.y) * 8, col = (blockIdx.x * BLOCK + threadIdx.x) * 8;
  T sum[8][8] = {};
  for (int i = 0; i < k; ++i) {
    T u[8], v[8];
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      u[j] = row + j < m ? a[(row + j) * lda + i] : T(0);
      v[j] = col + j < n ? b[i * ldb + col + j] : T(0);
    }
#pragma unroll
    for (int r = 0; r < 8; ++r)
#pragma unroll
      for (int s = 0; s < 8; ++s) sum[r][s] += u[r] * v[s];
  }
#pragma unroll
  for (int r = 0; r < 8; ++r)
#pragma unroll
    for (int s = 0; s < 8; ++s)
      if (row + r < m && col + s < n) c[(row + r) * ldc + col + s] = sum[r][s];
}

constexpr Tiling tiling_yours(int block) {
  Tiling tiling{};
  tiling.threads_x = block;
  tiling.threads_y = block;
  tiling.rows = 8 * block;
  tiling.cols = 8 * block;
  tiling.depth = 1;
  return tiling;
}
