// The textbook's square tiles, with if and else at the edges. B's may be stored turned.
#include "src/kernel.h"

#ifndef EACH
#define EACH 1
#endif
#ifndef PAD_A
#define PAD_A 0
#endif
#ifndef PAD_B
#define PAD_B 0
#endif
#ifndef SWAPPED
#define SWAPPED 0
#endif
#ifndef TURNED_B
#define TURNED_B 0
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
  __shared__ T tile_a[SIDE][BLOCK + PAD_A];
  __shared__ T tile_b[TURNED_B ? SIDE : BLOCK][(TURNED_B ? BLOCK : SIDE) + PAD_B];
  const int tx = SWAPPED ? threadIdx.y : threadIdx.x;
  const int ty = SWAPPED ? threadIdx.x : threadIdx.y;
  const int top = blockIdx.y * SIDE;
  const int left = blockIdx.x * SIDE;
  T value[EACH][EACH] = {};
  for (int t = 0; t < (k + BLOCK - 1) / BLOCK; ++t) {
    for (int e = 0; e < EACH; ++e) {
      const int y = ty + e * BLOCK, x = tx + e * BLOCK;
      if (top + y < m && t * BLOCK + tx < k) {
        tile_a[y][tx] = a[(top + y) * lda + t * BLOCK + tx];
      } else {
        tile_a[y][tx] = 0;
      }
      if (t * BLOCK + ty < k && left + x < n) {
        tile_b[TURNED_B ? x : ty][TURNED_B ? ty : x] = b[(t * BLOCK + ty) * ldb + left + x];
      } else {
        tile_b[TURNED_B ? x : ty][TURNED_B ? ty : x] = 0;
      }
    }
    __syncthreads();
    ASK_TO_UNROLL
    for (int i = 0; i < BLOCK; ++i) {
      for (int r = 0; r < EACH; ++r) {
        for (int s = 0; s < EACH; ++s) {
          const int x = tx + s * BLOCK;
          value[r][s] += tile_a[ty + r * BLOCK][i] * tile_b[TURNED_B ? x : i][TURNED_B ? i : x];
        }
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < EACH; ++r) {
    for (int s = 0; s < EACH; ++s) {
      const int row = top + ty + r * BLOCK, col = left + tx + s * BLOCK;
      if (row < m && col < n) c[row * ldc + col] = value[r][s];
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block * EACH, block * EACH, block};
}
