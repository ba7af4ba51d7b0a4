// Register tiles of 8 x 4 neighbours, with every loop unrolled and A's tile turned.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 8
#endif
#ifndef COLS
#define COLS 4
#endif
#ifndef PAD_A
#define PAD_A 0
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* __restrict__ a, const T* __restrict__ b, T* __restrict__ c,
                               int m, int n, int k, int lda, int ldb, int ldc) {
  constexpr int BM = BLOCK * ROWS, BN = BLOCK * COLS, BK = 16, THREADS = BLOCK * BLOCK;
  __shared__ T a_s[BK][BM + PAD_A];
  __shared__ T b_s[BK][BN];
  const int tid = threadIdx.y * BLOCK + threadIdx.x;
  a += blockIdx.y * BM * lda;
  b += blockIdx.x * BN;
  const int rows_left = m - blockIdx.y * BM, cols_left = n - blockIdx.x * BN;
  T out[ROWS][COLS] = {};
  for (int k0 = 0; k0 < k; k0 += BK) {
#pragma unroll
    for (int pass = 0; pass < BM * BK / THREADS; pass++) {
      const int i = (pass * THREADS + tid) / BK, p = tid % BK;
      a_s[p][i] = (i < rows_left && k0 + p < k) ? a[i * lda + k0 + p] : T(0);
    }
#pragma unroll
    for (int pass = 0; pass < BN * BK / THREADS; pass++) {
      const int p = (pass * THREADS + tid) / BN, j = tid % BN;
      b_s[p][j] = (j < cols_left && k0 + p < k) ? b[(k0 + p) * ldb + j] : T(0);
    }
    __syncthreads();
#pragma unroll
    for (int p = 0; p < BK; p++) {
      T a_r[ROWS], b_r[COLS];
#pragma unroll
      for (int i = 0; i < ROWS; i++) a_r[i] = a_s[p][threadIdx.y * ROWS + i];
#pragma unroll
      for (int j = 0; j < COLS; j++) b_r[j] = b_s[p][threadIdx.x * COLS + j];
#pragma unroll
      for (int i = 0; i < ROWS; i++) {
#pragma unroll
        for (int j = 0; j < COLS; j++) out[i][j] += a_r[i] * b_r[j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < ROWS; i++) {
    for (int j = 0; j < COLS; j++) {
      const int row = threadIdx.y * ROWS + i, col = threadIdx.x * COLS + j;
      if (row < rows_left && col < cols_left) {
        c[(blockIdx.y * BM + row) * ldc + blockIdx.x * BN + col] = out[i][j];
      }
    }
  }
}

constexpr Tiling tiling_yours(int block) { return {block, block, block * ROWS, block * COLS, 16}; }
