// Register tiles, filled and read four floats at a time wherever that is aligned.
#include "src/kernel.h"

#ifndef EACH
#define EACH 8
#endif
#ifndef DEPTH
#define DEPTH 8
#endif
#ifndef PAD_A
#define PAD_A 0
#endif

// Four elements of a row, with zeros beyond the matrix.
__device__ inline float4 four_of(const float* matrix, int row, int col, int rows, int cols,
                                 int stride) {
  float4 four = make_float4(0, 0, 0, 0);
  if (row >= rows) return four;
  const float* at = matrix + row * stride + col;
  if (stride % 4 == 0 && col + 3 < cols) return *reinterpret_cast<const float4*>(at);
  if (col < cols) four.x = at[0];
  if (col + 1 < cols) four.y = at[1];
  if (col + 2 < cols) four.z = at[2];
  if (col + 3 < cols) four.w = at[3];
  return four;
}

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  constexpr int SIDE = BLOCK * EACH, THREADS = BLOCK * BLOCK;
  __shared__ __align__(16) T turned_a[DEPTH][SIDE + PAD_A];
  __shared__ __align__(16) T b_tile[DEPTH][SIDE];
  const int x = threadIdx.x, y = threadIdx.y, id = y * BLOCK + x;
  const int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
  T acc[EACH][EACH] = {};
  for (int start = 0; start < k; start += DEPTH) {
#pragma unroll
    for (int base = 0; base < SIDE * DEPTH; base += 4 * THREADS) {
      const int at = base + 4 * id;
      const float4 from_a = four_of(a, top + at / DEPTH, start + at % DEPTH, m, k, lda);
      const float4 from_b = four_of(b, start + at / SIDE, left + at % SIDE, k, n, ldb);
      turned_a[at % DEPTH][at / DEPTH] = from_a.x;
      turned_a[at % DEPTH + 1][at / DEPTH] = from_a.y;
      turned_a[at % DEPTH + 2][at / DEPTH] = from_a.z;
      turned_a[at % DEPTH + 3][at / DEPTH] = from_a.w;
      *reinterpret_cast<float4*>(&b_tile[at / SIDE][at % SIDE]) = from_b;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < DEPTH; ++i) {
      __align__(16) T column[EACH];
      __align__(16) T line[EACH];
#pragma unroll
      for (int e = 0; e < EACH; e += 4) {
        *reinterpret_cast<float4*>(&column[e]) =
            *reinterpret_cast<float4*>(&turned_a[i][e * BLOCK + 4 * y]);
        *reinterpret_cast<float4*>(&line[e]) =
            *reinterpret_cast<float4*>(&b_tile[i][e * BLOCK + 4 * x]);
      }
#pragma unroll
      for (int r = 0; r < EACH; ++r) {
#pragma unroll
        for (int s = 0; s < EACH; ++s) acc[r][s] += column[r] * line[s];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < EACH; ++r) {
#pragma unroll
    for (int s = 0; s < EACH; ++s) {
      const int row = top + r / 4 * 4 * BLOCK + 4 * y + r % 4;
      const int col = left + s / 4 * 4 * BLOCK + 4 * x + s % 4;
      if (row < m && col < n) c[row * ldc + col] = acc[r][s];
    }
  }
}

constexpr Tiling tiling_yours(int block) {
  return {block, block, block * EACH, block * EACH, DEPTH};
}
