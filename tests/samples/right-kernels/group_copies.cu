// The block copies a piece of A's row together.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T piece[16];
  const auto block = cooperative_groups::this_thread_block();
  const int row = blockIdx.y, col = blockIdx.x * 64 + threadIdx.x;
  T sum = 0;
  for (int base = 0; base < k; base += 16) {
    const int count = min(16, k - base);
    cooperative_groups::memcpy_async(block, piece, a + row * lda + base, count * sizeof(T));
    cooperative_groups::wait(block);
    for (int i = 0; i < count && col < n; ++i) sum += piece[i] * b[(base + i) * ldb + col];
    block.sync();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int /*block*/) { return {64, 1, 1, 64, 16}; }
