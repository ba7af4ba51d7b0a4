// A record of the two kernels that data/reference was timed with. Students edit matmul.cu, and the
// reference curves are then explained from here. Change it only together with those curves.

#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_reference_global(const T* a, const T* b, T* c, int m, int n, int k,
                                          int lda, int ldb, int ldc) {
  const int row = blockIdx.y * BLOCK + threadIdx.y;
  const int col = blockIdx.x * BLOCK + threadIdx.x;

  if (row >= m || col >= n) return;

  T sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * lda + i] * b[i * ldb + col];
  c[row * ldc + col] = sum;
}

constexpr Tiling tiling_reference_global(int block) { return {block, block, block, block, 1}; }

template <typename T, int BLOCK>
__global__ void multiply_reference_shared(const T* a, const T* b, T* c, int m, int n, int k,
                                          int lda, int ldb, int ldc) {
  __shared__ T a_tile[BLOCK][BLOCK];
  __shared__ T b_tile[BLOCK][BLOCK];

  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * BLOCK + y;
  const int col = blockIdx.x * BLOCK + x;

  T sum = 0;
  for (int k0 = 0; k0 < k; k0 += BLOCK) {
    a_tile[y][x] = (row < m && k0 + x < k) ? a[row * lda + k0 + x] : T{0};
    b_tile[y][x] = (k0 + y < k && col < n) ? b[(k0 + y) * ldb + col] : T{0};

    __syncthreads();

    for (int i = 0; i < BLOCK; ++i) sum += a_tile[y][i] * b_tile[i][x];

    __syncthreads();
  }

  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_reference_shared(int block) { return {block, block, block, block, block}; }
