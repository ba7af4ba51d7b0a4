// A tile of eight threads for each element.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "src/kernel.h"

namespace cg = cooperative_groups;

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const int row = blockIdx.y, col = blockIdx.x * tile.meta_group_size() + tile.meta_group_rank();
  if (col >= n) return;
  T sum = 0;
  for (int i = tile.thread_rank(); i < k; i += tile.size())
    sum += a[row * lda + i] * b[i * ldb + col];
  sum = cg::reduce(tile, sum, cg::plus<T>());
  if (tile.thread_rank() == 0) c[row * ldc + col] = sum;
}

constexpr Tiling tiling_yours(int /*block*/) { return {64, 1, 1, 8, 8}; }
