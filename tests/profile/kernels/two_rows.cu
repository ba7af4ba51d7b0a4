// From global memory, in a wide block. A thread does two rows, two steps at a time.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 2
#endif
#ifndef COLS
#define COLS 1
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int first_row = (blockIdx.y * BLOCK + threadIdx.y) * ROWS;
  const int first_col = blockIdx.x * 64 * COLS + threadIdx.x;
  const T* from_a[ROWS];
  const T* from_b[COLS];
  for (int r = 0; r < ROWS; r++) from_a[r] = a + (first_row + r < m ? first_row + r : 0) * lda;
  for (int s = 0; s < COLS; s++) from_b[s] = b + (first_col + 64 * s < n ? first_col + 64 * s : 0);
  T total[ROWS][COLS] = {};
  int p = 0;
  for (; p + 1 < k; p += 2) {
    for (int s = 0; s < COLS; s++) {
      const T b0 = from_b[s][p * ldb];
      const T b1 = from_b[s][(p + 1) * ldb];
      for (int r = 0; r < ROWS; r++) total[r][s] += from_a[r][p] * b0 + from_a[r][p + 1] * b1;
    }
  }
  for (int r = 0; r < ROWS; r++) {
    for (int s = 0; s < COLS; s++) {
      if (p < k) total[r][s] += from_a[r][p] * from_b[s][p * ldb];
      if (first_row + r < m && first_col + 64 * s < n) {
        c[(first_row + r) * ldc + first_col + 64 * s] = total[r][s];
      }
    }
  }
}

constexpr Tiling tiling_yours(int block) { return {64, block, block * ROWS, 64 * COLS, 1}; }
