// Your kernel. It starts as the global-memory kernel: make it faster, and keep it right.
//
//   make check-kernel                                is it right? Needs no GPU
//   ./matmul16 1600 --kernels shared,yours           check and time it
//   ./matmul16 1600 --kernels yours --explain        see what its loads cost
//   ./collect_data.sh --kernels yours                sweep it, then: gnuplot plot.gp
//
// Keep the names and arguments of the two functions. A is m x k, B is k x n and C is m x n, and
// their rows start lda, ldb and ldc elements apart. T is float, double or unsigned. BLOCK is 8, 16
// or 32. C starts full of rubbish, and so does everything beyond the edges of A and B.
// docs/your-kernel.md says more.

#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const int row = blockIdx.y * BLOCK + threadIdx.y;
  const int col = blockIdx.x * BLOCK + threadIdx.x;
  if (row >= m || col >= n) return;

  T sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * lda + i] * b[i * ldb + col];
  c[row * ldc + col] = sum;
}

// How to launch it. The grid gets as many blocks as it takes to cover C with such tiles.
constexpr Tiling tiling_yours(int block) {
  Tiling tiling{};
  tiling.threads_x = block;
  tiling.threads_y = block;
  tiling.rows = block;  // of C, for one block
  tiling.cols = block;
  tiling.depth = 1;  // how much of k a block takes between barriers
  return tiling;
}
