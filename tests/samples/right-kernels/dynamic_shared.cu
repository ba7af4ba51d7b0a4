// More dynamic shared memory than a launch gets unasked.
#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  extern __shared__ __align__(16) unsigned char pool[];
  T* const left = reinterpret_cast<T*>(pool);
  T* const right = reinterpret_cast<T*>(pool + 50000);
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y, col = blockIdx.x * BLOCK + x;
  T sum = 0;
  for (int base = 0; base < k; base += BLOCK) {
    left[y * BLOCK + x] = row < m && base + x < k ? a[row * lda + base + x] : T(0);
    right[y * BLOCK + x] = base + y < k && col < n ? b[(base + y) * ldb + col] : T(0);
    __syncthreads();
    for (int i = 0; i < BLOCK; ++i) sum += left[y * BLOCK + i] * right[i * BLOCK + x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block, block, block, false, 60000};
}
