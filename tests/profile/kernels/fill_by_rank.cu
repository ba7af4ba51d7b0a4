// 128 threads fill tiles of 32 x 64 by their rank, and each has 4 x 4 outputs.
#include "src/kernel.h"

#ifndef EACH
#define EACH 4
#endif
#ifndef PAD_A
#define PAD_A 0
#endif

constexpr int ACROSS = 16;
constexpr int DOWN = 8;
constexpr int STEP = 12;

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T tile_a[DOWN * EACH][STEP + PAD_A];
  __shared__ T tile_b[STEP][ACROSS * EACH];
  const int rank = threadIdx.y * ACROSS + threadIdx.x;
  const int top = blockIdx.y * DOWN * EACH, left = blockIdx.x * ACROSS * EACH;
  T sum[EACH][EACH] = {};
  for (int done = 0; done < k; done += STEP) {
    for (int e = rank; e < DOWN * EACH * STEP; e += ACROSS * DOWN) {
      const int i = top + e / STEP, p = done + e % STEP;
      tile_a[e / STEP][e % STEP] = (i < m && p < k) ? a[i * lda + p] : T(0);
    }
    for (int e = rank; e < STEP * ACROSS * EACH; e += ACROSS * DOWN) {
      const int p = done + e / (ACROSS * EACH), j = left + e % (ACROSS * EACH);
      tile_b[e / (ACROSS * EACH)][e % (ACROSS * EACH)] = (p < k && j < n) ? b[p * ldb + j] : T(0);
    }
    __syncthreads();
#pragma unroll
    for (int p = 0; p < STEP; p++) {
      for (int i = 0; i < EACH; i++) {
        const T from_a = tile_a[threadIdx.y + i * DOWN][p];
        for (int j = 0; j < EACH; j++) sum[i][j] += from_a * tile_b[p][threadIdx.x + j * ACROSS];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < EACH; i++) {
    for (int j = 0; j < EACH; j++) {
      const int row = top + threadIdx.y + i * DOWN, col = left + threadIdx.x + j * ACROSS;
      if (row < m && col < n) c[row * ldc + col] = sum[i][j];
    }
  }
}

constexpr Tiling tiling_yours(int /*block*/) {
  return {ACROSS, DOWN, DOWN * EACH, ACROSS * EACH, STEP};
}
