// Each warp owns a part of the tile, and the next step's elements wait in registers.
#include "src/kernel.h"

#ifndef QUADS
#define QUADS 2
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  constexpr int SIDE = 64 * QUADS, DEEP = 8, LOADS = SIDE * DEEP / 256;
  __shared__ T a_t[DEEP][SIDE + 4];
  __shared__ T b_t[DEEP][SIDE];
  const int tid = threadIdx.x, warp = tid / 32, lane = tid % 32;
  const int my_row = warp / 2 * 16 * QUADS + lane / 8 * 4;
  const int my_col = warp % 2 * 32 * QUADS + lane % 8 * 4;
  const int row0 = blockIdx.y * SIDE, col0 = blockIdx.x * SIDE;
  T acc[4 * QUADS][4 * QUADS] = {};
  T a_next[LOADS], b_next[LOADS];
  for (int k0 = -DEEP; k0 < k; k0 += DEEP) {
#pragma unroll
    for (int l = 0; l < LOADS; l++) {
      const int i = row0 + tid / DEEP + 32 * l, p = k0 + DEEP + tid % DEEP;
      const int q = k0 + DEEP + warp, j = col0 + lane + 32 * l;
      a_next[l] = i < m && p < k ? a[i * lda + p] : T(0);
      b_next[l] = q < k && j < n ? b[q * ldb + j] : T(0);
    }
    if (k0 >= 0) {
#pragma unroll
      for (int p = 0; p < DEEP; p++) {
        T a_r[4 * QUADS], b_r[4 * QUADS];
        for (int e = 0; e < 4 * QUADS; e++) {
          a_r[e] = a_t[p][my_row + e / 4 * 16 + e % 4];
          b_r[e] = b_t[p][my_col + e / 4 * 32 + e % 4];
        }
        for (int i = 0; i < 4 * QUADS; i++) {
          for (int j = 0; j < 4 * QUADS; j++) acc[i][j] += a_r[i] * b_r[j];
        }
      }
    }
    __syncthreads();
#pragma unroll
    for (int l = 0; l < LOADS; l++) {
      a_t[tid % DEEP][tid / DEEP + 32 * l] = a_next[l];
      b_t[warp][lane + 32 * l] = b_next[l];
    }
    __syncthreads();
  }
  for (int i = 0; i < 4 * QUADS; i++) {
    for (int j = 0; j < 4 * QUADS; j++) {
      const int row = row0 + my_row + i / 4 * 16 + i % 4, col = col0 + my_col + j / 4 * 32 + j % 4;
      if (row < m && col < n) c[row * ldc + col] = acc[i][j];
    }
  }
}

constexpr Tiling tiling_yours(int /*block*/) { return {256, 1, 64 * QUADS, 64 * QUADS, 8}; }
