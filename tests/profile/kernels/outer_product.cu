// Register tiles: a column of A times a row of B at each step. A's tile may be stored turned.
#include "src/kernel.h"

#ifndef EACH
#define EACH 8
#endif
#ifndef DEPTH
#define DEPTH 8
#endif
#ifndef TURNED_A
#define TURNED_A 0
#endif
#ifndef PAD_A
#define PAD_A 0
#endif
#ifndef SPREAD
#define SPREAD 0
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  constexpr int SIDE = BLOCK * EACH, THREADS = BLOCK * BLOCK;
  __shared__ T a_tile[TURNED_A ? DEPTH : SIDE][(TURNED_A ? SIDE : DEPTH) + PAD_A];
  __shared__ T b_tile[DEPTH][SIDE];
  const int id = threadIdx.x;
  const int x = id % BLOCK, y = id / BLOCK;
  const int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
  const auto place = [](int thread, int e) {
    return SPREAD ? thread + e * BLOCK : thread * EACH + e;
  };
  T acc[EACH][EACH] = {};
  T column[EACH], line[EACH];
  for (int start = 0; start < k; start += DEPTH) {
    for (int base = 0; base < SIDE * DEPTH; base += THREADS) {
      const int r = (base + id) / DEPTH, s = (base + id) % DEPTH;
      a_tile[TURNED_A ? s : r][TURNED_A ? r : s] =
          top + r < m && start + s < k ? a[(top + r) * lda + start + s] : T(0);
    }
    for (int base = 0; base < SIDE * DEPTH; base += THREADS) {
      const int r = (base + id) / SIDE, s = (base + id) % SIDE;
      b_tile[r][s] = start + r < k && left + s < n ? b[(start + r) * ldb + left + s] : T(0);
    }
    __syncthreads();
    for (int i = 0; i < DEPTH; ++i) {
      for (int e = 0; e < EACH; ++e) {
        column[e] = a_tile[TURNED_A ? i : place(y, e)][TURNED_A ? place(y, e) : i];
      }
      for (int e = 0; e < EACH; ++e) line[e] = b_tile[i][place(x, e)];
      for (int r = 0; r < EACH; ++r) {
        for (int s = 0; s < EACH; ++s) acc[r][s] += column[r] * line[s];
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < EACH; ++r) {
    for (int s = 0; s < EACH; ++s) {
      const int row = top + place(y, r), col = left + place(x, s);
      if (row < m && col < n) c[row * ldc + col] = acc[r][s];
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block * block, 1, block * EACH, block * EACH, DEPTH};
}
