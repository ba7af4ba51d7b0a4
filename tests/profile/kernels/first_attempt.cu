// One output for each thread, straight from global memory.
#include "src/kernel.h"

#ifndef SWAPPED
#define SWAPPED 0
#endif
#ifndef SUM_IN_C
#define SUM_IN_C 0
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = blockIdx.y * BLOCK + (SWAPPED ? threadIdx.x : threadIdx.y);
  const int col = blockIdx.x * BLOCK + (SWAPPED ? threadIdx.y : threadIdx.x);
  if (row < m && col < n) {
#if SUM_IN_C
    c[row * ldc + col] = 0;
    for (int i = 0; i < k; i++) c[row * ldc + col] += a[row * lda + i] * b[i * ldb + col];
#else
    T sum = 0;
    for (int i = 0; i < k; i++) sum += a[row * lda + i] * b[i * ldb + col];
    c[row * ldc + col] = sum;
#endif
  }
}

constexpr Tiling tiling_yours(int block) { return {block, block, block, block, 1}; }
