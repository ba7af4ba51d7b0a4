// Both tiles lie in dynamic shared memory. A thread has 2 x 4 outputs.
#include "src/kernel.h"

#ifndef ROWS
#define ROWS 2
#endif
#ifndef COLS
#define COLS 4
#endif

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  extern __shared__ __align__(16) unsigned char bytes[];
  constexpr int TALL = BLOCK * ROWS, WIDE = BLOCK * COLS;
  T* const a_s = reinterpret_cast<T*>(bytes);
  T* const b_s = a_s + TALL * BLOCK;
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * TALL + ty, col = blockIdx.x * WIDE + tx;
  T acc[ROWS * COLS] = {};
  const int phases = (k + BLOCK - 1) / BLOCK;
  for (int phase = 0; phase < phases; phase++) {
    const int k0 = phase * BLOCK;
#pragma unroll
    for (int i = 0; i < TALL; i += BLOCK) {
      a_s[(ty + i) * BLOCK + tx] = row + i < m && k0 + tx < k ? a[(row + i) * lda + k0 + tx] : T(0);
    }
#pragma unroll
    for (int j = 0; j < WIDE; j += BLOCK) {
      b_s[ty * WIDE + tx + j] = k0 + ty < k && col + j < n ? b[(k0 + ty) * ldb + col + j] : T(0);
    }
    __syncthreads();
    for (int p = 0; p < BLOCK; p++) {
      for (int o = 0; o < ROWS * COLS; o++) {
        acc[o] += a_s[(ty + o / COLS * BLOCK) * BLOCK + p] * b_s[p * WIDE + tx + o % COLS * BLOCK];
      }
    }
    __syncthreads();
  }
  for (int o = 0; o < ROWS * COLS; o++) {
    const int i = row + o / COLS * BLOCK, j = col + o % COLS * BLOCK;
    if (i < m && j < n) c[i * ldc + j] = acc[o];
  }
}

constexpr Tiling tiling_yours(int block) {
  Tiling tiling{block, block, block * ROWS, block * COLS, block};
  tiling.shared_bytes = block * block * (ROWS + COLS) * static_cast<int>(sizeof(float));
  return tiling;
}
