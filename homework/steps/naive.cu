// Step 1: each term is added to C in global memory. C might overlap A or B, so the compiler has to
// keep every one of those stores.

#include "homework/steps/plain_copies.cuh"

__global__ void multiply(const unsigned* a, const unsigned* b, unsigned* c, int n) {
  const int row = blockIdx.y * BLOCK + threadIdx.y;
  const int col = blockIdx.x * BLOCK + threadIdx.x;
  if (row >= n || col >= n) return;

  c[row * n + col] = 0;
  for (int i = 0; i < n; ++i) c[row * n + col] += a[row * n + i] * b[i * n + col];
}
