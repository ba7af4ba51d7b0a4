// Two sets of tiles and one barrier a step. With EARLY, the next tiles wait in registers.
#include "src/kernel.h"

#ifndef EACH
#define EACH 1
#endif
#ifndef EARLY
#define EARLY 0
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  constexpr int SIDE = BLOCK * EACH;
  __shared__ T a_tiles[2][SIDE][BLOCK];
  __shared__ T b_tiles[2][BLOCK][SIDE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * SIDE + y, col = blockIdx.x * SIDE + x;
  T next_a[EACH], next_b[EACH];
  const auto fetch = [&](int start) {
    for (int e = 0; e < EACH; ++e) {
      next_a[e] =
          row + e * BLOCK < m && start + x < k ? a[(row + e * BLOCK) * lda + start + x] : T(0);
      next_b[e] =
          start + y < k && col + e * BLOCK < n ? b[(start + y) * ldb + col + e * BLOCK] : T(0);
    }
  };
  const auto put = [&](int set) {
    for (int e = 0; e < EACH; ++e) {
      a_tiles[set][y + e * BLOCK][x] = next_a[e];
      b_tiles[set][y][x + e * BLOCK] = next_b[e];
    }
  };
  T sums[EACH][EACH] = {};
  fetch(0);
  put(0);
  __syncthreads();
  for (int start = 0, set = 0; start < k; start += BLOCK, set ^= 1) {
    fetch(start + BLOCK);
    if (!EARLY) put(set ^ 1);
#pragma unroll
    for (int i = 0; i < BLOCK; ++i) {
      for (int r = 0; r < EACH; ++r) {
        for (int s = 0; s < EACH; ++s) {
          sums[r][s] += a_tiles[set][y + r * BLOCK][i] * b_tiles[set][i][x + s * BLOCK];
        }
      }
    }
    if (EARLY) put(set ^ 1);
    __syncthreads();
  }
  for (int r = 0; r < EACH; ++r) {
    for (int s = 0; s < EACH; ++s) {
      if (row + r * BLOCK < m && col + s * BLOCK < n) {
        c[(row + r * BLOCK) * ldc + col + s * BLOCK] = sums[r][s];
      }
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block * EACH, block * EACH, block};
}
