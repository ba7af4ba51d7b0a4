// Command: make
// Right outcome: builds, at least for the GPU.
#include "src/kernel.h"
#include <cuda/pipeline>

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T left[BLOCK][BLOCK];
  __shared__ T right[BLOCK][BLOCK];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  auto pipe = cuda::make_pipeline();
  T sum = 0;
  for (int base = 0; base < k; base += BLOCK) {
    pipe.producer_acquire();
    if (row < m && base + x < k) cuda::memcpy_async(&left[y][x], &a[row * lda + base + x], sizeof(T), pipe);
    else left[y][x] = 0;
    pipe.producer_commit();
    right[y][x] = base + y < k && col < n ? b[(base + y) * ldb + col] : T(0);
    pipe.consumer_wait();
    pipe.consumer_release();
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
