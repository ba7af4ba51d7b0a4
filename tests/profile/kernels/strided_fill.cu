// A patch of neighbours for each thread. The block fills its tiles in loops over blockDim.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 4
#endif
#ifndef COLS
#define COLS 4
#endif
#ifndef DEPTH
#define DEPTH 16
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
  constexpr int HEIGHT = BLOCK * ROWS, WIDTH = BLOCK * COLS;
  __shared__ T sa[HEIGHT][DEPTH + PAD_A];
  __shared__ T sb[DEPTH][WIDTH];
  const int id = threadIdx.y * blockDim.x + threadIdx.x;
  const int threads = blockDim.x * blockDim.y;
  const int top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
  T acc[ROWS][COLS] = {};
  for (int start = 0; start < k; start += DEPTH) {
    for (int i = id; i < HEIGHT * DEPTH; i += threads) {
      const int r = i / DEPTH, s = i % DEPTH;
      sa[r][s] = top + r < m && start + s < k ? a[(top + r) * lda + start + s] : T(0);
    }
    for (int i = id; i < DEPTH * WIDTH; i += threads) {
      const int r = i / WIDTH, s = i % WIDTH;
      sb[r][s] = start + r < k && left + s < n ? b[(start + r) * ldb + left + s] : T(0);
    }
    __syncthreads();
    ASK_TO_UNROLL
    for (int i = 0; i < DEPTH; ++i) {
      for (int r = 0; r < ROWS; ++r) {
        for (int s = 0; s < COLS; ++s) {
          acc[r][s] += sa[threadIdx.y * ROWS + r][i] * sb[i][threadIdx.x * COLS + s];
        }
      }
    }
    __syncthreads();
  }
  for (int r = 0; r < ROWS; ++r) {
    for (int s = 0; s < COLS; ++s) {
      const int row = top + threadIdx.y * ROWS + r, col = left + threadIdx.x * COLS + s;
      if (row < m && col < n) c[row * ldc + col] = acc[r][s];
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block * ROWS, block * COLS, DEPTH};
}
