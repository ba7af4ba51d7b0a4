// Tiles of 24, of which A's is stored turned, so that its stores conflict.
#include "src/kernel.h"

#ifndef EACH
#define EACH 1
#endif
#ifndef PAD_A
#define PAD_A 0
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T a_turned[BLOCK][BLOCK * EACH + PAD_A];
  __shared__ T b_plain[BLOCK][BLOCK * EACH];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * BLOCK * EACH + ty;
  const int col = blockIdx.x * BLOCK * EACH + tx;
  T result[EACH][EACH] = {};
  for (int offset = 0; offset < k; offset += BLOCK) {
    for (int e = 0; e < EACH * BLOCK; e += BLOCK) {
      T from_a = 0, from_b = 0;
      if (row + e < m && offset + tx < k) from_a = a[(row + e) * lda + offset + tx];
      if (col + e < n && offset + ty < k) from_b = b[(offset + ty) * ldb + col + e];
      a_turned[tx][ty + e] = from_a;
      b_plain[ty][tx + e] = from_b;
    }
    __syncthreads();
#pragma unroll
    for (int p = 0; p < BLOCK; p++) {
      for (int r = 0; r < EACH; r++) {
        for (int s = 0; s < EACH; s++) {
          result[r][s] += a_turned[p][ty + r * BLOCK] * b_plain[p][tx + s * BLOCK];
        }
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < EACH; r++) {
    for (int s = 0; s < EACH; s++) {
      if (row + r * BLOCK < m && col + s * BLOCK < n) {
        c[(row + r * BLOCK) * ldc + col + s * BLOCK] = result[r][s];
      }
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block * EACH, block * EACH, block};
}
