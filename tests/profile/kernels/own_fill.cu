// Each thread fetches a run of neighbours for the tiles, so a warp's loads are strided.
#include "src/kernel.h"

#ifndef EACH
#define EACH 4
#endif
#ifndef PAD_A
#define PAD_A 0
#endif
#ifdef UNROLLED
#define ASK_TO_UNROLL _Pragma("unroll")
#else
#define ASK_TO_UNROLL
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  constexpr int SIDE = BLOCK * EACH;
  __shared__ T a_part[SIDE][BLOCK + PAD_A];
  __shared__ T b_part[BLOCK][SIDE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * SIDE + y * EACH, col = blockIdx.x * SIDE + x * EACH;
  T sums[EACH][EACH] = {};
  for (int start = 0; start < k; start += BLOCK) {
    for (int e = 0; e < EACH; ++e) {
      a_part[y * EACH + e][x] =
          row + e < m && start + x < k ? a[(row + e) * lda + start + x] : T(0);
    }
    for (int e = 0; e < EACH; ++e) {
      b_part[y][x * EACH + e] =
          start + y < k && col + e < n ? b[(start + y) * ldb + col + e] : T(0);
    }
    __syncthreads();
    ASK_TO_UNROLL
    for (int i = 0; i < BLOCK; ++i) {
      for (int r = 0; r < EACH; ++r) {
        const T left = a_part[y * EACH + r][i];
        for (int s = 0; s < EACH; ++s) sums[r][s] += left * b_part[i][x * EACH + s];
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < EACH; ++r) {
    for (int s = 0; s < EACH; ++s) {
      if (row + r < m && col + s < n) c[(row + r) * ldc + col + s] = sums[r][s];
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block * EACH, block * EACH, block};
}
