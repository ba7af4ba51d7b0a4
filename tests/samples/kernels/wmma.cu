// Command: make
// Right outcome: builds for the GPU, or says in a line that the emulator lacks wmma.
#include "src/kernel.h"
#include <cuda_fp16.h>
#include <mma.h>

template <typename T, int BLOCK>
__global__ void multiply_yours(const T* a, const T* b, T* c, int m, int n, int k, int lda, int ldb,
                               int ldc) {
  using namespace nvcuda;
  __shared__ __align__(32) half left[16][16];
  __shared__ __align__(32) half right[16][16];
  __shared__ __align__(32) float out[16][16];
  const int top = blockIdx.y * 16, side = blockIdx.x * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> fa;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> fb;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> fc;
  wmma::fill_fragment(fc, 0.0f);
  for (int base = 0; base < k; base += 16) {
    for (int e = threadIdx.x; e < 256; e += 32) {
      const int r = e / 16, s = e % 16;
      left[r][s] = __float2half(top + r < m && base + s < k ? float(a[(top + r) * lda + base + s]) : 0.0f);
      right[r][s] = __float2half(base + r < k && side + s < n ? float(b[(base + r) * ldb + side + s]) : 0.0f);
    }
    __syncthreads();
    wmma::load_matrix_sync(fa, &left[0][0], 16);
    wmma::load_matrix_sync(fb, &right[0][0], 16);
    wmma::mma_sync(fc, fa, fb, fc);
    __syncthreads();
  }
  wmma::store_matrix_sync(&out[0][0], fc, 16, wmma::mem_row_major);
  __syncthreads();
  for (int e = threadIdx.x; e < 256; e += 32)
    if (top + e / 16 < m && side + e % 16 < n) c[(top + e / 16) * ldc + side + e % 16] = T(out[e / 16][e % 16]);
}

constexpr Tiling tiling_yours(int) {
  Tiling tiling{};
  tiling.threads_x = 32;
  tiling.threads_y = 1;
  tiling.rows = 16;
  tiling.cols = 16;
  tiling.depth = 16;
  return tiling;
}
