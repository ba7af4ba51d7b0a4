// A pipeline of two stages that the block shares.
#include <cooperative_groups.h>

#include <cuda/pipeline>

#include "src/kernel.h"

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  __shared__ T pieces[2][16];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cooperative_groups::this_thread_block();
  const int row = blockIdx.y, col = blockIdx.x * 64 + threadIdx.x;
  auto pipe = cuda::make_pipeline(block, &state);
  T sum = 0;
  for (int base = 0, next = 0; base < k; base += 16) {
    for (; next < k && next < base + 32; next += 16) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, pieces[next / 16 % 2], a + row * lda + next,
                         min(16, k - next) * sizeof(T), pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    const int count = min(16, k - base);
    for (int i = 0; i < count && col < n; ++i)
      sum += pieces[base / 16 % 2][i] * b[(base + i) * ldb + col];
    pipe.consumer_release();
  }
  if (row < m && col < n) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int /*block*/) { return {64, 1, 1, 64, 16}; }
