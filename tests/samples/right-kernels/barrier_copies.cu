// The same, waited for at a cuda::barrier.
#include <cooperative_groups.h>

#include <cuda/barrier>

#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T piece[16];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  const auto block = cooperative_groups::this_thread_block();
  const int row = blockIdx.y, col = blockIdx.x * 64 + threadIdx.x;
  if (block.thread_rank() == 0) init(&ready, block.size());
  block.sync();
  T sum = 0;
  for (int base = 0; base < k; base += 16) {
    const int count = min(16, k - base);
    cuda::memcpy_async(block, piece, a + row * lda + base, count * sizeof(T), ready);
    ready.arrive_and_wait();
    for (int i = 0; i < count && col < n; ++i) sum += piece[i] * b[(base + i) * ldb + col];
    block.sync();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int /*block*/) { return {64, 1, 1, 64, 16}; }
