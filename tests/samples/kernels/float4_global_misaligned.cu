// Command: make NVCC= && ./matmul16 101 --kernels yours --device cpu
// Right outcome: exit 1, naming the misaligned 16-byte load of A and its line.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  if (row >= m || col >= n) return;
  T sum = 0;
  int i = 0;
  if constexpr (sizeof(T) == 4 && T(0.5) != 0) {
    for (; i + 4 <= k; i += 4) {
      const float4 v = *reinterpret_cast<const float4*>(&a[row * lda + i]);
      sum += v.x * b[i * ldb + col];
      sum += v.y * b[(i + 1) * ldb + col];
      sum += v.z * b[(i + 2) * ldb + col];
      sum += v.w * b[(i + 3) * ldb + col];
    }
  }
  for (; i < k; ++i) sum += a[row * lda + i] * b[i * ldb + col];
  c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int block) {
  Tiling tiling{};
  tiling.threads_x = block;
  tiling.threads_y = block;
  tiling.rows = block;
  tiling.cols = block;
  tiling.depth = 4;
  return tiling;
}
